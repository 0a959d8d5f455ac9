import type { TFunction } from "i18next";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import {
  approve,
  decline,
  hasRun,
  isHere,
  isOutdated,
  isWaiting,
  previewAgain,
  review,
  usePlan,
  usePlans,
} from "../../api/plans";
import { innermostSteps, isHalfDone } from "../../api/steps";
import type { Plan, Preview } from "../../api/types";
import { goBackBefore } from "../../commands/operate";
import { Dialog } from "../../components/Dialog";
import { FaultNotice } from "../../components/FaultNotice";
import { DeviationNotice, placeOf, proposerOf, Reason, statusOf } from "../../components/PlanCard";
import { Progress } from "../../components/Progress";
import { named, say } from "../../locales/i18n";
import { useTask } from "../../state/useTask";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Feedback";
import { Choice, Input } from "../../ui/Form";
import styles from "./Approval.module.css";
import { InView } from "./InView";
import { messagesOf, PreviewBody } from "./PreviewBody";
import { UndoPromise } from "./UndoPromise";

const maxNoteLength = 2000;

export function ApprovalDialog() {
  const plan = usePlan(usePlans((plans) => plans.reviewing));
  // The key makes each plan start with its box unticked.
  return plan && <Approval key={plan.planId} plan={plan} />;
}

/** The words beside the box that a destructive plan needs ticked. */
function consequence(t: TFunction, preview: Preview) {
  const { dropped, rewritten, overwrites } = preview;
  const parts: string[] = [
    rewritten > 0 && t("approval.rewrite", { count: rewritten }),
    dropped > 0 && t("approval.drop", { count: dropped }),
    overwrites.length > 0 && t("approval.overwrite", { count: overwrites.length }),
  ].filter((part) => part !== false);
  // For one action, the commits and the files are what it gives up.
  if (parts.length === 0 || preview.steps) {
    const forfeits = new Set(innermostSteps(preview).flatMap((step) => step.givesUp ?? []));
    parts.push(...[...forfeits].map((forfeit) => named("consequence", forfeit)));
  }
  const text = parts.join(t("common.listSeparator"));
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function Approval({ plan }: { plan: Plan }) {
  const { t } = useTranslation();
  const [acknowledged, setAcknowledged] = useState(false);
  const [note, setNote] = useState("");
  const { planId, preview } = plan;
  const isOwn = plan.origin === "user";
  // An edit makes a new plan, so that what is approved is always what was previewed.
  const [edited, setEdited] = useState<string[]>();
  function edit(messages: string[]) {
    const isAsProposed = messagesOf(plan).every((message, i) => message === messages[i]);
    setEdited(isAsProposed ? undefined : messages);
  }

  const run = useTask(async (signal) => {
    const ended = await approve(planId, acknowledged, signal);
    if (hasRun(ended) && !ended.result.error) review(undefined);
  });
  const refresh = useTask((signal) => previewAgain(plan, signal, { messages: edited }));
  const refuse = useTask(() => decline(planId, note).then(() => review(undefined)));
  // An agent's plan keeps waiting on its card. The user's own has no other place to wait.
  const close = isOwn ? refuse.start : () => review(undefined);
  const fault = refresh.fault ?? plan.result.error ?? refuse.fault ?? (isOutdated(plan) ? undefined : run.fault);
  const isOpen = isWaiting(plan) || plan.status === "running";
  // The plan's end can be heard of before the call returns.
  const isRunning = run.isRunning && isOpen;

  function renderButtons() {
    if (isOpen && !edited) {
      return (
        <>
          {preview.destructive && (
            <Choice checked={acknowledged} onChange={setAcknowledged} disabled={isRunning}>
              {consequence(t, preview)}
            </Choice>
          )}
          <Button className={styles.decline} onClick={refuse.start} disabled={isRunning}>
            {t(isOwn ? "common.cancel" : "approval.decline")}
          </Button>
          <Button
            look="primary"
            onClick={run.start}
            whyDisabled={deletesNothing(preview) && t("why.nothingTicked")}
            disabled={isRunning || (preview.destructive && !acknowledged)}
          >
            {t("approval.run")}
          </Button>
        </>
      );
    }
    // A fresh preview would repeat the steps that have run.
    if (hasRun(plan) || isHalfDone(plan)) {
      return (
        <>
          {!hasRun(plan) && <Button onClick={() => goBackBefore(plan)}>{t("shell.goBack")}</Button>}
          <Button look="primary" onClick={() => review(undefined)}>
            {t("common.close")}
          </Button>
        </>
      );
    }
    return (
      <Button look="primary" onClick={refresh.start} disabled={refresh.isRunning}>
        {t(edited ? "approval.previewEdits" : "approval.previewAgain")}
      </Button>
    );
  }

  const footer = (
    <>
      <div className={`row muted ${styles.promise}`}>
        {isRunning ? (
          <Progress label={t("approval.running")} onCancel={run.cancel} />
        ) : refresh.isRunning ? (
          <Progress label={t("common.previewing")} onCancel={refresh.cancel} />
        ) : (
          isOpen && <UndoPromise previews={[preview]} />
        )}
      </div>
      {renderButtons()}
    </>
  );

  const state = isWaiting(plan) ? t("approval.unchanged") : statusOf(plan);
  return (
    <Dialog
      title={say(preview.title)}
      description={[...(isOwn ? [] : [proposerOf(plan)]), placeOf(plan), state].join(" · ")}
      width={860}
      onClose={isRunning ? undefined : close}
      hasEdits={Boolean(edited) || (isWaiting(plan) && note.trim() !== "")}
      footer={footer}
    >
      {isOutdated(plan) && (
        <InView>
          <Notice tone="error">{named("outdated", plan.status)}</Notice>
        </InView>
      )}
      {!isHere(plan) && <Notice tone="info">{t("approval.elsewhere", { path: plan.worktree })}</Notice>}
      {fault && (
        <InView>
          <FaultNotice fault={fault} />
        </InView>
      )}
      <DeviationNotice plan={plan} />
      <Reason plan={plan} />
      <PreviewBody
        plan={plan}
        messages={edited ?? messagesOf(plan)}
        onEdit={!isOwn && isWaiting(plan) ? edit : undefined}
      />
      {!isOwn && isWaiting(plan) && (
        <Input
          aria-label={t("approval.note")}
          placeholder={t("approval.note")}
          value={note}
          onChange={setNote}
          maxLength={maxNoteLength}
        />
      )}
    </Dialog>
  );
}

/** Whether all that a plan does is to delete branches, and none of those is ticked. */
function deletesNothing({ options = [] }: Plan["preview"]) {
  return options.length > 0 && options.every(({ kind, chosen }) => kind === "delete" && !chosen);
}
