import { useTranslation } from "react-i18next";
import { dismissProject, useMissingProjects } from "../../api/projects";
import { causeOf } from "../../components/MissingProjects";
import { attempt } from "../../state/activity";
import { askToRevive } from "../../state/revival";
import { Button } from "../../ui/Button";
import { DismissButton, Notice } from "../../ui/Feedback";
import { splitPath } from "../../ui/File";

/** Says that a whole project has gone, and offers it back. It never takes the focus. */
export function ProjectNotice() {
  const { t } = useTranslation();
  const project = useMissingProjects().data?.find(({ deletion }) => !deletion?.dismissed);
  const actions = project && (
    <>
      <Button onClick={() => askToRevive(project)}>{t("projects.revive")}</Button>
      <DismissButton onClick={() => attempt(t("settings.saving"), () => dismissProject(project.id))} />
    </>
  );
  return (
    <aside aria-live="polite" aria-label={t("projects.notice")}>
      {project && (
        <Notice tone="warning" action={actions}>
          <p className="strong">{t("projects.gone", { name: splitPath(project.path).name })}</p>
          <p className="small">{[project.path, causeOf(project)].filter(Boolean).join(" · ")}</p>
        </Notice>
      )}
    </aside>
  );
}
