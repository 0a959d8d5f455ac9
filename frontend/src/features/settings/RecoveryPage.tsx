import { useTranslation } from "react-i18next";
import { useCommandLine } from "../../api/installation";
import { useProjectsFolder } from "../../api/projects";
import { setKeepsPrompts, setService, useService } from "../../api/safeguards";
import type { Settings } from "../../api/types";
import { MissingProjects } from "../../components/MissingProjects";
import { attempt } from "../../state/activity";
import { Choice } from "../../ui/Form";
import { Snippet } from "../../ui/Snippet";
import { AgentSetups } from "./AgentSetups";
import { IgnoredFiles } from "./IgnoredFiles";
import styles from "./Settings.module.css";

const isQuotedOnWindows = (program: string) => /^"[a-z]:/i.test(program);

export function RecoveryPage({ saved }: { saved: Settings["recovery"] }) {
  const { t } = useTranslation();
  const folder = useProjectsFolder().data ?? "…";
  const program = useCommandLine().data;
  const service = useService().data;
  const save = (work: () => Promise<unknown>) => attempt(t("settings.saving"), work);
  return (
    <>
      <section className={`stack ${styles.section}`}>
        <p className="selectable">{t("recovery.text", { folder })}</p>
        <Choice disabled={!service} checked={Boolean(service?.installed)} onChange={(on) => save(() => setService(on))}>
          {t("recovery.service")}
        </Choice>
        {program && <Snippet label={t("recovery.noWindow")} text={`${program} watch --all`} />}
        {program && isQuotedOnWindows(program) && <p className="muted small">{t("recovery.powerShell")}</p>}
        <MissingProjects />
      </section>
      <section className={`stack ${styles.section}`}>
        <h3>{t("recovery.hook")}</h3>
        <p className="muted small">{t("recovery.hookText")}</p>
        <AgentSetups />
        <Choice checked={saved.prompts} onChange={(on) => save(() => setKeepsPrompts(on))}>
          {t("recovery.prompts")}
        </Choice>
      </section>
      <IgnoredFiles saved={saved} />
    </>
  );
}
