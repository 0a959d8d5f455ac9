import { t } from "i18next";
import { Trash2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import { forgetProject, useMissingProjects } from "../api/projects";
import type { KeptProject } from "../api/types";
import { agentName } from "../locales/i18n";
import { byteSize, fullDate, secondsOf } from "../locales/time";
import { askFor } from "../state/form";
import { askToRevive } from "../state/revival";
import { Button, IconButton } from "../ui/Button";
import { splitPath } from "../ui/File";
import styles from "./MissingProjects.module.css";

/** Who made it go, if that is known. */
export function causeOf({ deletion }: KeptProject) {
  const agent = deletion?.agent;
  return agent && t("projects.cause", { agent: agentName(agent.name), command: agent.command });
}

export const factsOf = ({ lastSaved, bytes }: KeptProject) =>
  t("projects.facts", { time: fullDate(secondsOf(lastSaved)), size: byteSize(bytes) });

/** The projects that have gone, and of which a copy is kept. It is nothing if there are none. */
export function MissingProjects() {
  const { t } = useTranslation();
  const projects = useMissingProjects().data ?? [];
  if (projects.length === 0) return null;
  return (
    <section aria-label={t("projects.title")} className={styles.projects}>
      <h2>{t("projects.title")}</h2>
      <ul>
        {projects.map((project) => (
          <ProjectRow key={project.id} project={project} />
        ))}
      </ul>
    </section>
  );
}

function ProjectRow({ project }: { project: KeptProject }) {
  const { t } = useTranslation();
  const { name } = splitPath(project.path);
  const cause = causeOf(project);
  const askToForget = () =>
    askFor({
      title: t("projects.forgetTitle", { name }),
      description: t("projects.forgetText"),
      questions: [],
      button: t("projects.forgetButton"),
      submit: () => forgetProject(project.id),
    });
  return (
    <li className="row">
      <div className="fill">
        <p className="clip">
          <span className="strong">{name}</span> <span className="muted small">{project.path}</span>
        </p>
        <p className="clip muted small">{factsOf(project)}</p>
        {cause && <p className="clip muted small">{cause}</p>}
      </div>
      <Button onClick={() => askToRevive(project)}>{t("projects.revive")}</Button>
      <IconButton label={t("projects.forgetTitle", { name })} onClick={askToForget}>
        <Trash2 />
      </IconButton>
    </li>
  );
}
