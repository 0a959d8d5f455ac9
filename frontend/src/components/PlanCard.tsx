import { t } from "i18next";
import { GitPullRequestArrow } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { decline, isHere, isOutdated, isWaiting, previewAgain, review, useIsUndone, usePlan } from "../api/plans";
import { askedSteps } from "../api/steps";
import type { Plan } from "../api/types";
import { named, say } from "../locales/i18n";
import { secondsOf } from "../locales/time";
import { attempt } from "../state/activity";
import { Button } from "../ui/Button";
import { Badge, Notice, type Tone } from "../ui/Feedback";
import { splitPath } from "../ui/File";
import { useNow } from "../ui/useNow";
import { FaultNotice } from "./FaultNotice";
import styles from "./PlanCard.module.css";

/** Who asks. An MCP client chooses its own name. */
export const proposerOf = ({ origin, client = "" }: Plan) => named("origin", origin, { client });

/** The worktree that a plan is for. */
export const placeOf = (plan: Plan) => t("approval.worktree", { name: splitPath(plan.worktree).name });

/** What a plan does, and where if that is another worktree. */
export const titleOf = (plan: Plan) => say(plan.preview.title) + (isHere(plan) ? "" : ` · ${placeOf(plan)}`);

/** A plan that did not end as its preview showed is never called done. */
export const statusOf = ({ status, result }: Plan) =>
  status === "completed" && result.deviation ? t("plan.notAsPreviewed") : named("status", status);

function toneOf(plan: Plan): Tone {
  if (plan.status === "failed") return "error";
  if (isWaiting(plan) || plan.status === "needs_attention" || plan.result.deviation) return "warning";
  return plan.status === "completed" ? "good" : "info";
}

export function StatusBadge({ plan }: { plan: Plan }) {
  const { t } = useTranslation();
  if (useIsUndone(plan)) return <Badge tone="info">{t("plan.undone")}</Badge>;
  return <Badge tone={toneOf(plan)}>{statusOf(plan)}</Badge>;
}

export function DeviationNotice({ plan: { result } }: { plan: Plan }) {
  return result.deviation && <Notice tone="warning">{say(result.deviation)}</Notice>;
}

/** Set apart from Belay's own words, since nothing checks that it is true. */
export function Reason({ plan: { request } }: { plan: Plan }) {
  const { t } = useTranslation();
  if (!request.reason) return null;
  return (
    <blockquote className={`selectable ${styles.reason}`}>
      <span className="muted">{t("approval.reason")}</span> <bdi>{request.reason}</bdi>
    </blockquote>
  );
}

interface Props {
  id: string;
  /** Set outside the conversation that says who asks and why. */
  withProposer?: boolean;
  /** Lays it out as a strip, with its buttons at the right. */
  wide?: boolean;
  /** Stands at the end of the row of buttons. */
  children?: ReactNode;
}

export function PlanCard({ id, withProposer, wide, children }: Props) {
  const { t } = useTranslation();
  const plan = usePlan(id);
  const now = useNow();
  if (!plan) return null;
  const { planId, preview } = plan;
  const minutesLeft = Math.max(1, Math.floor((secondsOf(plan.expiresAt) - now) / 60));
  const steps = askedSteps(preview).length;
  const facts = [
    withProposer && proposerOf(plan),
    (withProposer || !isHere(plan)) && placeOf(plan),
    steps > 1 && t("plan.steps", { count: steps }),
    preview.dropped > 0 && t("plan.dropped", { count: preview.dropped }),
    preview.rewritten > 0 && t("plan.rewritten", { count: preview.rewritten }),
    preview.conflicts.length > 0 && t("plan.conflicts", { count: preview.conflicts.length }),
    preview.added > 0 && t("plan.added", { count: preview.added }),
    preview.overwrites.length > 0 && t("plan.overwritten", { count: preview.overwrites.length }),
    isWaiting(plan) && t("plan.expires", { count: minutesLeft }),
  ];
  return (
    <article className={`stack ${styles.card}`} data-wide={wide} aria-label={say(preview.title)}>
      <header>
        <GitPullRequestArrow />
        <h3>{say(preview.title)}</h3>
        <StatusBadge plan={plan} />
      </header>
      <p className="muted small">{facts.filter(Boolean).join(" · ")}</p>
      {withProposer && <Reason plan={plan} />}
      {plan.result.error && <FaultNotice fault={plan.result.error} />}
      <DeviationNotice plan={plan} />
      {isOutdated(plan) && <p className="small">{named("outdated", plan.status)}</p>}
      {isWaiting(plan) && (
        <div className={`row ${styles.actions}`}>
          <Button look="primary" onClick={() => review(planId)}>
            {t("plan.preview")}
          </Button>
          <Button onClick={() => attempt(t("approval.decline"), () => decline(planId))}>{t("approval.decline")}</Button>
          {children}
        </div>
      )}
      {isOutdated(plan) && (
        <div className={`row ${styles.actions}`}>
          <Button onClick={() => attempt(t("common.previewing"), (signal) => previewAgain(plan, signal))}>
            {t("approval.previewAgain")}
          </Button>
          {children}
        </div>
      )}
    </article>
  );
}
