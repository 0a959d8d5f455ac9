import { useId } from "react";
import { useTranslation } from "react-i18next";
import { setIgnoredPatterns } from "../../api/safeguards";
import type { Settings } from "../../api/types";
import { FaultNotice } from "../../components/FaultNotice";
import { useTask } from "../../state/useTask";
import { Button } from "../../ui/Button";
import { TextArea } from "../../ui/Form";
import { forgetSaved, useDrafts } from "./drafts";
import styles from "./Settings.module.css";

/** The rule for ignored files, and the user's exceptions to it. */
export function IgnoredFiles({ saved }: { saved: Settings["recovery"] }) {
  const { t } = useTranslation();
  const id = useId();
  const unchanged = { include: saved.include.join("\n"), exclude: saved.exclude.join("\n") };
  const draft = useDrafts((drafts) => drafts.recovery);
  const lines = draft ?? unchanged;
  const save = useTask(async () => {
    await setIgnoredPatterns(lines.include, lines.exclude);
    forgetSaved("recovery", lines);
  });

  function type(next: typeof lines) {
    const isSame = next.include === unchanged.include && next.exclude === unchanged.exclude;
    useDrafts.setState({ recovery: isSame ? undefined : next });
    save.reset();
  }

  return (
    <section className={`stack ${styles.section}`}>
      <h3>{t("recovery.ignored")}</h3>
      <p className="muted small">{t("recovery.ignoredText")}</p>
      <div className={styles.patterns}>
        {(["include", "exclude"] as const).map((kind) => (
          <div key={kind} className="stack">
            <label htmlFor={id + kind}>{t(`recovery.${kind}`)}</label>
            <TextArea
              id={id + kind}
              rows={3}
              spellCheck={false}
              value={lines[kind]}
              onChange={(text) => type({ ...lines, [kind]: text })}
            />
          </div>
        ))}
      </div>
      {save.fault && <FaultNotice fault={save.fault} />}
      <div className="row">
        <p className={`muted small ${styles.where}`}>{t("recovery.patternsHint")}</p>
        {draft !== undefined && <span className="muted small">{t("settings.unsaved")}</span>}
        <Button look="primary" disabled={draft === undefined} onClick={save.start}>
          {t("settings.save")}
        </Button>
      </div>
    </section>
  );
}
