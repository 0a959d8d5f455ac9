import { useState } from "react";
import { useTranslation } from "react-i18next";
import { isOutdated, isWaiting, useIsReviewing, useProposals } from "../../api/plans";
import { PlanCard } from "../../components/PlanCard";
import { showInbox, useInbox } from "../../state/inbox";
import { Button } from "../../ui/Button";

/**
 * Announces an outside agent's plan, and never takes the focus. It shows the oldest, so that a new one cannot slip under
 * the pointer. If that plan goes out of date while it shows, it says so rather than vanish.
 */
export function ProposalNotice() {
  const { t } = useTranslation();
  const [putOff, setPutOff] = useState<string[]>([]);
  const [announced, setAnnounced] = useState<string>();
  const isInboxOpen = useInbox((inbox) => inbox.isOpen);
  const isReviewing = useIsReviewing();
  const proposals = useProposals().filter((plan) => plan.origin !== "assistant" && !putOff.includes(plan.planId));
  const [oldest, ...others] = proposals.filter(isWaiting);
  const outdated = proposals.find((plan) => plan.planId === announced && isOutdated(plan));
  const shown = isInboxOpen || isReviewing ? undefined : (oldest ?? outdated);
  if (shown?.planId !== announced) setAnnounced(shown?.planId);
  return (
    <aside aria-live="polite" aria-label={t("inbox.notice")}>
      {shown && (
        <PlanCard key={shown.planId} id={shown.planId} withProposer wide>
          {others.length > 0 && (
            <Button look="quiet" onClick={() => showInbox(true)}>
              {t("inbox.more", { count: others.length })}
            </Button>
          )}
          <Button look="quiet" onClick={() => setPutOff([...putOff, ...proposals.map((plan) => plan.planId)])}>
            {t("inbox.later")}
          </Button>
        </PlanCard>
      )}
    </aside>
  );
}
