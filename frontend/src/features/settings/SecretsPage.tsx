import { useId } from "react";
import { useTranslation } from "react-i18next";
import { setSecretPatterns } from "../../api/agents";
import { FaultNotice } from "../../components/FaultNotice";
import { useTask } from "../../state/useTask";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Feedback";
import { TextArea } from "../../ui/Form";
import { forgetSaved, useDrafts } from "./drafts";
import styles from "./Settings.module.css";

export function SecretsPage({ saved }: { saved: string[] }) {
  const { t } = useTranslation();
  const id = useId();
  const unchanged = saved.join("\n");
  const draft = useDrafts((drafts) => drafts.secrets);
  const lines = draft ?? unchanged;
  const save = useTask(async () => {
    await setSecretPatterns(lines);
    forgetSaved("secrets", lines);
  });
  return (
    <section className={`stack ${styles.section}`}>
      <p>{t("settings.secretsText")}</p>
      <p>{t("settings.secretsRedacted")}</p>
      <label htmlFor={id} className="strong">
        {t("settings.secretPatterns")}
      </label>
      <TextArea
        id={id}
        rows={6}
        spellCheck={false}
        value={lines}
        onChange={(text) => {
          useDrafts.setState({ secrets: text === unchanged ? undefined : text });
          save.reset();
        }}
      />
      {save.fault && <FaultNotice fault={save.fault} />}
      {save.hasSucceeded && <Notice tone="good">{t("settings.secretsSaved")}</Notice>}
      <div className="row">
        <p className={`muted small ${styles.where}`}>{t("settings.secretPatternsHint")}</p>
        {draft !== undefined && <span className="muted small">{t("settings.unsaved")}</span>}
        <Button look="primary" onClick={save.start}>
          {t("settings.save")}
        </Button>
      </div>
    </section>
  );
}
