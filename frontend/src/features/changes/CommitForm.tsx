import type { TFunction } from "i18next";
import { Sparkles } from "lucide-react";
import type { KeyboardEvent } from "react";
import { useTranslation } from "react-i18next";
import { useCommitter } from "../../api/changes";
import { perform } from "../../api/plans";
import type { Status } from "../../api/types";
import { runOrRefuse } from "../../commands/run";
import { useCommand } from "../../commands/useCommand";
import { CommandIconButton } from "../../components/CommandButton";
import { FaultNotice } from "../../components/FaultNotice";
import { Progress } from "../../components/Progress";
import { useChecks, useChosen } from "../../state/checks";
import { endAmend, startAmend, useCommitMessage, useWaitingAmends } from "../../state/commitDraft";
import { show } from "../../state/layout";
import { useNextCommit } from "../../state/nextCommit";
import { useSignOff } from "../../state/signOff";
import { useOperation } from "../../state/useOperation";
import { Button } from "../../ui/Button";
import { CopyButton } from "../../ui/CopyButton";
import { DismissButton, Notice } from "../../ui/Feedback";
import { Choice, Input, isEnter, TextArea } from "../../ui/Form";
import { shownKeys } from "../../ui/keys";
import styles from "./CommitForm.module.css";

function buttonText(t: TFunction, status: Status | undefined, amend: boolean, count: number) {
  if (amend) return t("commit.amendButton", { count });
  if (status?.operation) return t("commit.byHand", { count });
  return t("commit.button", { count, branch: status?.branch || "HEAD" });
}

export function AmendChoice({ status, isBusy }: { status?: Status; isBusy?: boolean }) {
  const { t } = useTranslation();
  const { amend } = useCommitMessage();
  return (
    <span className={`muted small ${styles.choice}`}>
      <Choice
        checked={amend}
        disabled={!status?.head || isBusy}
        onChange={(on) => status && (on ? startAmend(status) : endAmend(status))}
      >
        {t("commit.amend")}
      </Choice>
    </span>
  );
}

const mostLines = 6;

/** With nothing to commit it folds away, unless it has something to tell. */
export function CommitForm({ status, isWanted }: { status?: Status; isWanted: boolean }) {
  const { t } = useTranslation();
  const { summary, description, amend, edit } = useCommitMessage();
  const checked = useChosen().changes;
  const staged = useChecks((checks) => checks.staged);
  const { request } = useNextCommit();
  const { whyDisabled, keys } = useCommand("changes.commit");
  const commit = useOperation(async (signal) => request && perform(request, signal));
  const committer = useCommitter();
  const { signOff } = useSignOff();
  const isNextStep = !status?.operation || (amend && status.operation === "rebase");

  function onType(change: Parameters<typeof edit>[0]) {
    if (commit.fault?.code === "cancelled") commit.reset();
    edit(change);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (!isEnter(event) || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault(); // or the window's own shortcut would commit too
    if (!commit.isRunning) runOrRefuse({ whyDisabled, run: commit.start });
  }

  if (!isWanted && !commit.isRunning && !commit.fault) return null;
  return (
    <fieldset
      className={`stack ${styles.form}`}
      onKeyDown={onKeyDown}
      // Emptying a field must not take the form from under the keyboard.
      onInput={() => show({ composing: true })}
    >
      {committer?.problem && <FaultNotice fault={committer.problem} />}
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
        <CommandIconButton command="assistant.commit_message" label={t("commit.draft")}>
          <Sparkles size={14} />
        </CommandIconButton>
      </div>
      <TextArea
        aria-label={t("commit.description")}
        placeholder={committer?.template.help || t("commit.description")}
        title={committer?.template.help}
        rows={Math.min(mostLines, description.split("\n").length + Math.floor(description.length / 70))}
        value={description}
        readOnly={commit.isRunning}
        onChange={(text) => onType({ description: text })}
      />
      <div className={`row ${styles.actions}`}>
        {isWanted && <AmendChoice status={status} isBusy={commit.isRunning} />}
        <span className={`muted small ${styles.choice}`}>
          <Choice checked={signOff} disabled={commit.isRunning} onChange={(on) => useSignOff.setState({ signOff: on })}>
            {t("commit.signOff")}
          </Choice>
        </span>
        {(staged || status?.changes.some((change) => change.staged)) && (
          <span className={`muted small ${styles.choice}`}>
            <Choice checked={staged} disabled={commit.isRunning} onChange={(on) => useChecks.setState({ staged: on })}>
              {t("commit.asStaged")}
            </Choice>
          </span>
        )}
        <Button
          look={isNextStep ? "primary" : "plain"}
          disabled={commit.isRunning}
          whyDisabled={whyDisabled}
          onClick={commit.start}
          title={keys && shownKeys(keys)}
        >
          <span className="clip">{buttonText(t, status, amend, checked.length)}</span>
        </Button>
      </div>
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
