import type { TFunction } from "i18next";
import { Sparkles } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useStatus } from "../../api/changes";
import { askAssistant } from "../../api/chat";
import { perform } from "../../api/plans";
import type { Request, Status } from "../../api/types";
import { Button, IconButton } from "../../ui/Button";
import { CopyButton } from "../../ui/CopyButton";
import { useChecks, useChosen } from "../../ui/checks";
import { endAmend, startAmend, useCommitMessage, useWaitingAmends } from "../../ui/commitDraft";
import { DismissButton, FaultNotice, Notice, Progress } from "../../ui/Feedback";
import { Choice, Input, isEnter, TextArea } from "../../ui/Form";
import { shownKeys } from "../../ui/keys";
import { useOperation } from "../../ui/useOperation";
import styles from "./CommitForm.module.css";

/** The commit that the form would make, if it is complete. */
export function useCommitRequest(): Request | undefined {
  const { summary, message, amend } = useCommitMessage();
  const { changes, content } = useChosen();
  const status = useStatus().data;
  // An amend can be only a new message, and a merge can be complete with no file changed.
  const mayBeEmpty = amend || status?.operation === "merge";
  if (!status || summary.trim() === "" || (changes.length === 0 && !mayBeEmpty)) return undefined;
  // The status names the branch of a rebase, which is not checked out until that ends.
  const branch = status.operation === "rebase" ? "HEAD" : status.branch || "HEAD";
  return { action: amend ? "amend" : "commit", branch, message, ...content };
}

function buttonText(t: TFunction, status: Status | undefined, amend: boolean, count: number) {
  if (amend) return t("commit.amendButton", { count });
  if (status?.operation) return t("commit.byHand", { count });
  return t("commit.button", { count, branch: status?.branch || "HEAD" });
}

export function CommitForm({ status }: { status?: Status }) {
  const { t } = useTranslation();
  const { summary, description, amend, edit } = useCommitMessage();
  const checked = useChosen().changes;
  const staged = useChecks((checks) => checks.staged);
  const request = useCommitRequest();
  const commit = useOperation(async (signal) => request && perform(request, signal));
  const isReady = Boolean(request) && !commit.isRunning;
  const isNextStep = !status?.operation || (amend && status.operation === "rebase");

  function onType(change: Parameters<typeof edit>[0]) {
    if (commit.fault?.code === "cancelled") commit.reset();
    edit(change);
  }

  return (
    <fieldset
      className={`stack ${styles.form}`}
      onKeyDown={(event) => isEnter(event) && (event.ctrlKey || event.metaKey) && isReady && commit.start()}
    >
      {commit.fault && <FaultNotice fault={commit.fault} action={<DismissButton onClick={commit.reset} />} />}
      <WaitingAmends />
      <div className={styles.summary}>
        <Input
          data-focus="summary"
          aria-label={t("commit.summary")}
          placeholder={t("commit.summary")}
          value={summary}
          readOnly={commit.isRunning}
          onChange={(text) => onType({ summary: text })}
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
        onChange={(text) => onType({ description: text })}
      />
      <span className="muted small">
        <Choice
          checked={amend}
          disabled={!status?.head || commit.isRunning}
          onChange={(on) => status && (on ? startAmend(status) : endAmend(status))}
        >
          {t("commit.amend")}
        </Choice>
        {(staged || status?.changes.some((change) => change.staged)) && (
          <Choice checked={staged} disabled={commit.isRunning} onChange={(on) => useChecks.setState({ staged: on })}>
            {t("commit.asStaged")}
          </Choice>
        )}
      </span>
      <Button
        look={isNextStep ? "primary" : "plain"}
        disabled={!isReady}
        onClick={commit.start}
        title={shownKeys("Mod+Enter")}
      >
        <span className="clip">{buttonText(t, status, amend, checked.length)}</span>
      </Button>
      {commit.isRunning && (
        <div className={styles.progress}>
          <Progress label={t("commit.running")} onCancel={commit.cancel} />
        </div>
      )}
    </fieldset>
  );
}

function WaitingAmends() {
  const { t } = useTranslation();
  return useWaitingAmends().map(({ branch, head, message, forget }) => {
    const actions = (
      <>
        <CopyButton text={message} iconOnly />
        <DismissButton onClick={forget} />
      </>
    );
    return (
      <Notice key={`${branch} ${head}`} tone="info" action={actions}>
        <span className="small">{t("commit.amendWaits", { id: head.slice(0, 7) })}</span>
      </Notice>
    );
  });
}
