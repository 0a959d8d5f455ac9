import { CircleCheck, CircleDashed, CircleX, MessageSquareWarning, ThumbsUp } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { PullRequest } from "../api/types";
import styles from "./PullMarks.module.css";

/** How a check, or all of them, went. With none, there is nothing to show. */
export function OutcomeIcon({ outcome }: { outcome: string }) {
  const { t } = useTranslation();
  const props = { size: 14, role: "img", className: styles.mark, "data-outcome": outcome };
  if (outcome === "success") return <CircleCheck aria-label={t("pulls.passed")} {...props} />;
  if (outcome === "pending") return <CircleDashed aria-label={t("pulls.pending")} {...props} />;
  return outcome === "failure" && <CircleX aria-label={t("pulls.failed")} {...props} />;
}

/** Its reviewers' verdict, and its checks. */
export function PullMarks({ pull: { verdict, checks } }: { pull: PullRequest }) {
  const { t } = useTranslation();
  const props = { size: 14, role: "img", className: styles.mark };
  return (
    <>
      {verdict === "approved" && <ThumbsUp aria-label={t("pulls.approved")} data-outcome="success" {...props} />}
      {verdict === "changes_requested" && (
        <MessageSquareWarning aria-label={t("pulls.objected")} data-outcome="failure" {...props} />
      )}
      <OutcomeIcon outcome={checks} />
    </>
  );
}
