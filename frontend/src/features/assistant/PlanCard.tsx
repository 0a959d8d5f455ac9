import { GitPullRequestArrow } from "lucide-react";
import { useTranslation } from "react-i18next";
import { decline, isOutdated, isWaiting, previewAgain, review, usePlan } from "../../api/plans";
import { named, say } from "../../locales/i18n";
import { secondsOf } from "../../locales/time";
import { attempt } from "../../ui/activity";
import { Button } from "../../ui/Button";
import { Badge, FaultNotice } from "../../ui/Feedback";
import { useNow } from "../../ui/useNow";
import styles from "./Assistant.module.css";

export function PlanCard({ id }: { id: string }) {
  const { t } = useTranslation();
  const plan = usePlan(id);
  const now = useNow();
  if (!plan) return null;
  const { planId, preview, status } = plan;
  const minutesLeft = Math.max(1, Math.floor((secondsOf(plan.expiresAt) - now) / 60));
  const facts = [
    preview.dropped > 0 && t("plan.dropped", { count: preview.dropped }),
    preview.rewritten > 0 && t("plan.rewritten", { count: preview.rewritten }),
    preview.conflicts.length > 0 && t("plan.conflicts", { count: preview.conflicts.length }),
    preview.added > 0 && t("plan.added", { count: preview.added }),
    preview.overwrites.length > 0 && t("plan.overwritten", { count: preview.overwrites.length }),
    isWaiting(plan) && t("plan.expires", { count: minutesLeft }),
  ];
  const tone =
    isWaiting(plan) || status === "needs_attention"
      ? "warning"
      : status === "completed"
        ? "good"
        : status === "failed"
          ? "error"
          : "info";
  return (
    <article className={`stack ${styles.card}`} aria-label={say(preview.title)}>
      <header>
        <GitPullRequestArrow />
        <h3>{say(preview.title)}</h3>
        <Badge tone={tone}>{named("status", status)}</Badge>
      </header>
      <p className="muted small">{facts.filter(Boolean).join(" · ")}</p>
      {plan.result.error && <FaultNotice fault={plan.result.error} />}
      {isWaiting(plan) && (
        <div className="row">
          <Button look="primary" onClick={() => review(planId)}>
            {t("plan.preview")}
          </Button>
          <Button onClick={() => attempt(t("approval.decline"), () => decline(planId))}>{t("approval.decline")}</Button>
        </div>
      )}
      {isOutdated(plan) && (
        <div className="row">
          <Button onClick={() => attempt(t("common.previewing"), (signal) => previewAgain(plan, signal))}>
            {t("approval.previewAgain")}
          </Button>
        </div>
      )}
    </article>
  );
}
