import { useTranslation } from "react-i18next";
import { setBackgroundFetch, setTheme, useSettings } from "../../api/settings";
import { attempt } from "../../ui/activity";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { FaultNotice, Unloaded } from "../../ui/Feedback";
import { Choice } from "../../ui/Form";
import { ConnectionForm } from "./ConnectionForm";
import styles from "./Settings.module.css";

const themes = ["system", "light", "dark"] as const;

export function SettingsDialog({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation();
  const query = useSettings();
  const loaded = query.isFetchedAfterMount ? query.data : undefined;
  return (
    <Dialog title={t("settings.title")} description={t("settings.description")} width={540} onClose={onClose}>
      {loaded ? (
        <>
          {loaded.problem && <FaultNotice fault={loaded.problem} />}
          <section className={`row ${styles.section}`}>
            <h3 className="fill">{t("settings.theme")}</h3>
            {themes.map((theme) => (
              <Button
                key={theme}
                look="quiet"
                aria-pressed={loaded.settings.theme === theme}
                disabled={Boolean(loaded.problem)}
                onClick={() => attempt(t("settings.saving"), () => setTheme(theme))}
              >
                {t(`settings.themes.${theme}`)}
              </Button>
            ))}
          </section>
          <section className={`stack ${styles.section}`}>
            <h3>{t("settings.remotes")}</h3>
            <Choice
              checked={loaded.settings.fetch.background}
              disabled={Boolean(loaded.problem)}
              onChange={(on) => attempt(t("settings.saving"), () => setBackgroundFetch(on))}
            >
              {t("settings.backgroundFetch", { count: loaded.settings.fetch.minutes })}
            </Choice>
            <p className="muted small">{t("settings.backgroundFetchHint")}</p>
          </section>
          <ConnectionForm saved={loaded.settings.assistant} onDone={onClose} />
        </>
      ) : (
        <Unloaded query={query} />
      )}
    </Dialog>
  );
}
