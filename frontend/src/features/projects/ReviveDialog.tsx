import { useDeferredValue, useState } from "react";
import { useTranslation } from "react-i18next";
import { faultOf } from "../../api/fault";
import { reviveProject, useRevivalPreview } from "../../api/projects";
import { chooseFolder } from "../../api/repositories";
import type { KeptProject } from "../../api/types";
import { open, relocate } from "../../commands/repositoryList";
import { Dialog } from "../../components/Dialog";
import { FaultNotice } from "../../components/FaultNotice";
import { causeOf, factsOf } from "../../components/MissingProjects";
import { Progress } from "../../components/Progress";
import { say } from "../../locales/i18n";
import { closeRevival, useRevival } from "../../state/revival";
import { useTask } from "../../state/useTask";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Feedback";
import { splitPath } from "../../ui/File";
import { Field } from "../../ui/Form";
import styles from "./Projects.module.css";

export function ReviveDialog() {
  const { project } = useRevival();
  return project && <OpenDialog key={project.id} project={project} />;
}

function OpenDialog({ project }: { project: KeptProject }) {
  const { t } = useTranslation();
  const [folder, setFolder] = useState(project.path);
  const previewed = useDeferredValue(folder);
  const preview = useRevivalPreview(project.id, previewed);
  const task = useTask(async (signal) => {
    const revived = await reviveProject(project.id, folder, signal);
    if (revived.warnings.length === 0) await finish(revived.path);
    return revived;
  });
  const isShown = preview.isSuccess && !preview.isPlaceholderData && previewed === folder;
  const revived = task.result;

  function finish(path: string) {
    closeRevival();
    return open(path);
  }

  function locate() {
    closeRevival();
    relocate({ name: "", path: project.path });
  }

  const footer = revived ? (
    <>
      <div className="fill" />
      <Button look="primary" onClick={() => finish(revived.path)}>
        {t("worktrees.open")}
      </Button>
    </>
  ) : (
    <>
      <div className="fill">
        {task.isRunning ? (
          <Progress label={t("approval.running")} onCancel={task.cancel} />
        ) : (
          <Button onClick={locate}>{t("projects.moved")}</Button>
        )}
      </div>
      <Button onClick={closeRevival} disabled={task.isRunning}>
        {t("common.cancel")}
      </Button>
      <Button look="primary" onClick={task.start} disabled={!isShown || task.isRunning}>
        {t("projects.reviveButton")}
      </Button>
    </>
  );

  function renderPreview() {
    if (preview.error) return <FaultNotice fault={faultOf(preview.error)} />;
    if (!preview.data) return <Progress label={t("common.previewing")} />;
    return (
      <ul className={styles.notes}>
        {preview.data.notes.map(say).map((note) => (
          <li key={note}>{note}</li>
        ))}
      </ul>
    );
  }

  const choose = async () => setFolder((await chooseFolder(t("branches.folder"))) || folder);
  return (
    <Dialog
      title={t("projects.reviveTitle", { name: splitPath(project.path).name })}
      description={[factsOf(project), causeOf(project)].filter(Boolean).join(" · ")}
      width={620}
      onClose={task.isRunning ? undefined : closeRevival}
      footer={footer}
    >
      <fieldset disabled={task.isRunning || Boolean(revived)}>
        <Field
          label={t("branches.folder")}
          hint={t("projects.folderHint")}
          value={folder}
          onChange={setFolder}
          action={<Button onClick={choose}>{t("common.choose")}</Button>}
        />
      </fieldset>
      {!revived && !task.isRunning && renderPreview()}
      {revived?.warnings.map(say).map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
      {task.fault && <FaultNotice fault={task.fault} />}
    </Dialog>
  );
}
