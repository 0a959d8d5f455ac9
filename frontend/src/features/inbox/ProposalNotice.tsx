import { useState } from "react";
import { useTranslation } from "react-i18next";
import { isWaiting, usePlans, useProposals } from "../../api/plans";
import { Button } from "../../ui/Button";
import { PlanCard } from "../../ui/PlanCard";
import { showInbox, useInbox } from "./Inbox";
import styles from "./Inbox.module.css";

/** Announces an outside agent's plan, and never takes the focus. It shows the oldest, so that a new one cannot slip under the pointer. */
export function ProposalNotice() {
  const { t } = useTranslation();
  const [putOff, setPutOff] = useState<string[]>([]);
  const isInboxOpen = useInbox((inbox) => inbox.isOpen);
  const isReviewing = usePlans((plans) => Boolean(plans.reviewing));
  const waiting = useProposals().filter((plan) => isWaiting(plan) && plan.origin !== "assistant");
  const [first, ...others] = waiting.filter((plan) => !putOff.includes(plan.planId));
  return (
    <aside className={styles.notice} aria-live="polite" aria-label={t("inbox.notice")}>
      {first && !isInboxOpen && !isReviewing && (
        <PlanCard key={first.planId} id={first.planId} withProposer>
          <span className="fill" />
          {others.length > 0 && (
            <Button look="quiet" onClick={() => showInbox(true)}>
              {t("inbox.more", { count: others.length })}
            </Button>
          )}
          <Button look="quiet" onClick={() => setPutOff(waiting.map((plan) => plan.planId))}>
            {t("inbox.later")}
          </Button>
        </PlanCard>
      )}
    </aside>
  );
}
