import { useTranslation } from "react-i18next";
import { perform } from "../../api/plans";
import type { Change, Status } from "../../api/types";
import { Button } from "../../ui/Button";
import { FaultNotice, Progress } from "../../ui/Feedback";
import { Input, isEnter, TextArea } from "../../ui/Form";
import { useTask } from "../../ui/useTask";
import styles from "./CommitForm.module.css";
import { useCommitMessage } from "./draft";

export function CommitForm({ status, checked }: { status?: Status; checked: Change[] }) {
  const { t } = useTranslation();
  const { summary, description, edit, clear } = useCommitMessage();
  const commit = useTask(async (signal) => {
    const message = `${summary.trim()}\n\n${description}`;
    const plan = await perform({ action: "commit", message, paths: checked.map((change) => change.path) }, signal);
    if (plan.status === "completed") clear();
  });
  // A merge can be complete with no file changed.
  const isReady = summary.trim() !== "" && (checked.length > 0 || status?.operation === "merge") && !commit.isRunning;

  return (
    <form
      className={`stack ${styles.form}`}
      onSubmit={(event) => event.preventDefault()}
      onKeyDown={(event) => isEnter(event) && (event.ctrlKey || event.metaKey) && isReady && commit.start()}
    >
      {commit.fault && <FaultNotice fault={commit.fault} />}
      <Input
        aria-label={t("commit.summary")}
        placeholder={t("commit.summary")}
        value={summary}
        readOnly={commit.isRunning}
        onChange={(text) => edit({ summary: text })}
      />
      <TextArea
        aria-label={t("commit.description")}
        placeholder={t("commit.description")}
        rows={3}
        value={description}
        readOnly={commit.isRunning}
        onChange={(text) => edit({ description: text })}
      />
      <Button look="primary" disabled={!isReady} onClick={commit.start} title={t("commit.shortcut")}>
        <span className="clip">{t("commit.button", { count: checked.length, branch: status?.branch || "HEAD" })}</span>
      </Button>
      {commit.isRunning && (
        <div className={styles.progress}>
          <Progress label={t("commit.running")} onCancel={commit.cancel} />
        </div>
      )}
    </form>
  );
}
