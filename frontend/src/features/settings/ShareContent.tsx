import { useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { setShareContent } from "../../api/settings";
import { attempt } from "../../state/activity";
import { Choice } from "../../ui/Form";
import styles from "./Settings.module.css";

/** It is saved at once, so that nobody believes their files private while they are not. */
export function ShareContent({ saved }: { saved: boolean }) {
  const { t } = useTranslation();
  const [pending, setPending] = useState<{ isOn: boolean }>();
  const saving = useRef(Promise.resolve());

  function change(isOn: boolean) {
    const wanted = { isOn };
    setPending(wanted);
    // In order, so that the last click stands. After a failure the box shows what is saved.
    saving.current = saving.current.then(async () => {
      await attempt(t("settings.saving"), () => setShareContent(isOn));
      setPending((latest) => (latest === wanted ? undefined : latest));
    });
  }

  return (
    <section className={`stack ${styles.section}`}>
      <Choice checked={pending?.isOn ?? saved} onChange={change}>
        {t("settings.shareContent")}
      </Choice>
      <p className="muted small">{t("settings.shareContentHint")}</p>
    </section>
  );
}
