import { Sparkles } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useStatus } from "../../api/changes";
import { askAssistant } from "../../api/chat";
import { perform } from "../../api/plans";
import type { Request, Status } from "../../api/types";
import { Button, IconButton } from "../../ui/Button";
import { useChecks, useChosen } from "../../ui/checks";
import { joined, setAmend, useCommitMessage } from "../../ui/commitDraft";
import { FaultNotice, Progress } from "../../ui/Feedback";
import { Choice, Input, isEnter, TextArea } from "../../ui/Form";
import { shownKeys } from "../../ui/keys";
import { useTask } from "../../ui/useTask";
import styles from "./CommitForm.module.css";

/** The commit that the form would make, if it is complete. */
export function useCommitRequest(): Request | undefined {
  const { summary, description, amend } = useCommitMessage();
  const { changes, content } = useChosen();
  const isMerging = useStatus().data?.operation === "merge";
  // An amend can be only a new message, and a merge can be complete with no file changed.
  if (summary.trim() === "" || !(changes.length > 0 || amend || isMerging)) return undefined;
  return { action: amend ? "amend" : "commit", message: joined({ summary, description }), ...content };
}

export function CommitForm({ status }: { status?: Status }) {
  const { t } = useTranslation();
  const { summary, description, amend, edit } = useCommitMessage();
  const checked = useChosen().changes;
  const staged = useChecks((checks) => checks.staged);
  const request = useCommitRequest();
  const commit = useTask(async (signal) => request && perform(request, signal));
  const isReady = Boolean(request) && !commit.isRunning;

  return (
    <fieldset
      className={`stack ${styles.form}`}
      onKeyDown={(event) => isEnter(event) && (event.ctrlKey || event.metaKey) && isReady && commit.start()}
    >
      {commit.fault && <FaultNotice fault={commit.fault} />}
      <div className={styles.summary}>
        <Input
          data-focus="summary"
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
        {(staged || status?.changes.some((change) => change.staged)) && (
          <Choice checked={staged} disabled={commit.isRunning} onChange={(on) => useChecks.setState({ staged: on })}>
            {t("commit.asStaged")}
          </Choice>
        )}
      </span>
      <Button look="primary" disabled={!isReady} onClick={commit.start} title={shownKeys("Mod+Enter")}>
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
    </fieldset>
  );
}
