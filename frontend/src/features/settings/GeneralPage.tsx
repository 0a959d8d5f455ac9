import { useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { setBackgroundFetch, setLanguage, setTheme, setTools } from "../../api/settings";
import type { Settings } from "../../api/types";
import { languages } from "../../locales/i18n";
import { attempt } from "../../state/activity";
import { Button } from "../../ui/Button";
import { Choice, Field } from "../../ui/Form";
import styles from "./Settings.module.css";

const themes = ["system", "light", "dark"] as const;

export function GeneralPage({ settings }: { settings: Settings }) {
  const { t } = useTranslation();
  const save = (change: () => Promise<unknown>) => attempt(t("settings.saving"), change);
  const [tools, setTyped] = useState({ editor: settings.editor, terminal: settings.terminal });
  const saving = useRef(Promise.resolve());
  function editTools(next: typeof tools) {
    setTyped(next);
    // In order, so that the last stands.
    saving.current = saving.current.then(() => save(() => setTools(next.editor, next.terminal)));
  }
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
      <section className={`row ${styles.section}`}>
        <h3 className="fill">{t("settings.language")}</h3>
        {Object.entries({ "": t("settings.themes.system"), ...languages }).map(([tag, name]) => (
          <Button
            key={tag}
            look="quiet"
            aria-pressed={settings.language === tag}
            onClick={() => save(() => setLanguage(tag))}
          >
            {name}
          </Button>
        ))}
      </section>
      <section className={`stack ${styles.section}`}>
        {(["editor", "terminal"] as const).map((tool) => (
          <Field
            key={tool}
            label={t(`settings.${tool}`)}
            placeholder={t("settings.contextAutomatic")}
            value={tools[tool]}
            onChange={(command) => editTools({ ...tools, [tool]: command })}
          />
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
