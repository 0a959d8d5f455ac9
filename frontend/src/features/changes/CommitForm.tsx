import { Sparkles } from "lucide-react";
import { useTranslation } from "react-i18next";
import { askAssistant } from "../../api/chat";
import { perform } from "../../api/plans";
import type { Change, Status } from "../../api/types";
import { Button, IconButton } from "../../ui/Button";
import { joined, setAmend, useCommitMessage } from "../../ui/commitDraft";
import { FaultNotice, Progress } from "../../ui/Feedback";
import { Choice, Input, isEnter, TextArea } from "../../ui/Form";
import { useTask } from "../../ui/useTask";
import styles from "./CommitForm.module.css";

export function CommitForm({ status, checked }: { status?: Status; checked: Change[] }) {
  const { t } = useTranslation();
  const { summary, description, amend, edit } = useCommitMessage();
  const commit = useTask((signal) => {
    const paths = checked.map((change) => change.path);
    return perform({ action: amend ? "amend" : "commit", message: joined({ summary, description }), paths }, signal);
  });
  // An amend can be only a new message, and a merge can be complete with no file changed.
  const hasContent = checked.length > 0 || amend || status?.operation === "merge";
  const isReady = summary.trim() !== "" && hasContent && !commit.isRunning;

  return (
    <form
      className={`stack ${styles.form}`}
      onSubmit={(event) => event.preventDefault()}
      onKeyDown={(event) => isEnter(event) && (event.ctrlKey || event.metaKey) && isReady && commit.start()}
    >
      {commit.fault && <FaultNotice fault={commit.fault} />}
      <div className={styles.summary}>
        <Input
          aria-label={t("commit.summary")}
          placeholder={t("commit.summary")}
          value={summary}
          readOnly={commit.isRunning}
          onChange={(text) => edit({ summary: text })}
        />
        <IconButton
          label={t("commit.draft")}
          disabled={checked.length === 0}
          onClick={() => askAssistant({ kind: "commit_message" })}
        >
          <Sparkles size={14} />
        </IconButton>
      </div>
      <TextArea
        aria-label={t("commit.description")}
        placeholder={t("commit.description")}
        rows={3}
        value={description}
        readOnly={commit.isRunning}
        onChange={(text) => edit({ description: text })}
      />
      <span className="muted small">
        <Choice
          checked={amend}
          disabled={!status?.head || commit.isRunning}
          onChange={(on) => setAmend(on, status?.head ?? "")}
        >
          {t("commit.amend")}
        </Choice>
      </span>
      <Button look="primary" disabled={!isReady} onClick={commit.start} title={t("commit.shortcut")}>
        <span className="clip">
          {t(amend ? "commit.amendButton" : "commit.button", {
            count: checked.length,
            branch: status?.branch || "HEAD",
          })}
        </span>
      </Button>
      {commit.isRunning && (
        <div className={styles.progress}>
          <Progress label={t("commit.running")} onCancel={commit.cancel} />
        </div>
      )}
    </form>
  );
}
