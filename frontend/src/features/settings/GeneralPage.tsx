import { useTranslation } from "react-i18next";
import { setBackgroundFetch, setTheme } from "../../api/settings";
import type { Settings } from "../../api/types";
import { attempt } from "../../ui/activity";
import { Button } from "../../ui/Button";
import { Choice } from "../../ui/Form";
import styles from "./Settings.module.css";

const themes = ["system", "light", "dark"] as const;

export function GeneralPage({ settings }: { settings: Settings }) {
  const { t } = useTranslation();
  const save = (change: () => Promise<unknown>) => attempt(t("settings.saving"), change);
  return (
    <>
      <section className={`row ${styles.section}`}>
        <h3 className="fill">{t("settings.theme")}</h3>
        {themes.map((theme) => (
          <Button
            key={theme}
            look="quiet"
            aria-pressed={settings.theme === theme}
            onClick={() => save(() => setTheme(theme))}
          >
            {t(`settings.themes.${theme}`)}
          </Button>
        ))}
      </section>
      <section className={`stack ${styles.section}`}>
        <h3>{t("settings.remotes")}</h3>
        <Choice checked={settings.fetch.background} onChange={(on) => save(() => setBackgroundFetch(on))}>
          {t("settings.backgroundFetch", { count: settings.fetch.minutes })}
        </Choice>
        <p className="muted small">{t("settings.backgroundFetchHint")}</p>
      </section>
    </>
  );
}
