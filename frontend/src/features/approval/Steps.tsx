import { useState } from "react";
import { useTranslation } from "react-i18next";
import { usePlans } from "../../api/plans";
import { askedSteps, hasStepRun, isHalfDone } from "../../api/steps";
import type { Plan, Preview } from "../../api/types";
import { proposerOf, Reason, StatusBadge } from "../../components/PlanCard";
import { named, say } from "../../locales/i18n";
import { Badge } from "../../ui/Feedback";
import styles from "./Approval.module.css";
import { Disclosure } from "./Disclosure";
import { Commands, Facts, Files, Warnings } from "./Sections";

interface Props {
  plan: Plan;
  steps: Preview[];
  /** The number of the first. */
  start?: number;
}

/** A numbered list, with one line for each step until that is opened. */
export function Steps({ plan, steps, start = 1 }: Props) {
  const { t } = useTranslation();
  return (
    <ol className={styles.steps} start={start} aria-label={t("approval.stepList")}>
      {steps.map((step, index) => (
        <Step key={start + index} plan={plan} step={step} number={start + index} />
      ))}
    </ol>
  );
}

function Step({ plan, step, number }: { plan: Plan; step: Preview; number: number }) {
  const [isOpen, setOpen] = useState(false);
  const [showsFiles, setShowsFiles] = useState(false);
  const summary = (
    <span className={styles.step}>
      <span className={`muted ${styles.number}`}>{number}</span>
      <span className={styles.title}>{say(step.title)}</span>
      {isHalfDone(plan) ? <Outcome hasRun={hasStepRun(plan, step)} /> : <Caution step={step} />}
    </span>
  );
  return (
    <li>
      <Disclosure summary={summary} onToggle={setOpen}>
        {isOpen && (
          <div className={styles.details}>
            <Warnings preview={step} onShowFiles={() => setShowsFiles(true)} />
            <div>
              <Facts notes={step.notes} />
              <Files of={{ ...plan, preview: step }} open={showsFiles} onToggle={setShowsFiles} />
              <Commands commands={step.commands} />
            </div>
          </div>
        )}
      </Disclosure>
    </li>
  );
}

function Outcome({ hasRun }: { hasRun: boolean }) {
  const { t } = useTranslation();
  return <Badge tone={hasRun ? "info" : "warning"}>{t(hasRun ? "approval.stepRan" : "approval.stepUnfinished")}</Badge>;
}

/** Marks the steps that the plan's warnings come from. */
function Caution({ step }: { step: Preview }) {
  const { t } = useTranslation();
  if (step.conflicts.length > 0) return <Badge tone="warning">{named("fate", "conflict")}</Badge>;
  if (step.destructive) return <Badge tone="error">{t("approval.destructive")}</Badge>;
  return step.notes.some((note) => note.warning) && <Badge tone="warning">{t("approval.warning")}</Badge>;
}

/** The steps of a batch, under whoever proposed them. */
export function MemberSteps({ batch }: { batch: Plan }) {
  const byId = usePlans((plans) => plans.byId);
  const steps = askedSteps(batch.preview);
  let end = 0;
  return batch.members?.map(({ planId, steps: count }) => {
    const first = end;
    end += count;
    const member = byId[planId];
    return (
      <div key={planId} className={styles.member}>
        {member && <Proposal plan={member} />}
        <Steps plan={batch} steps={steps.slice(first, end)} start={first + 1} />
      </div>
    );
  });
}

function Proposal({ plan }: { plan: Plan }) {
  return (
    <div className={`stack ${styles.proposal}`}>
      <div className="row">
        <h4 className="clip strong">{proposerOf(plan)}</h4>
        {plan.status !== "awaiting_approval" && <StatusBadge plan={plan} />}
      </div>
      <Reason plan={plan} />
    </div>
  );
}
