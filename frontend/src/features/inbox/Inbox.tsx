import { Inbox as InboxIcon } from "lucide-react";
import { Popover } from "radix-ui";
import { useEffect } from "react";
import { useTranslation } from "react-i18next";
import { isWaiting, useIsReviewing, useProposals } from "../../api/plans";
import { PlanCard } from "../../components/PlanCard";
import { showInbox, useInbox } from "../../state/inbox";
import { Button } from "../../ui/Button";
import { Badge, Placeholder } from "../../ui/Feedback";
import { narrowsSelection } from "../../ui/List";
import styles from "./Inbox.module.css";
import { WaitingPlans } from "./WaitingPlans";

const endedShown = 10;

/** The keys then select at once, and a stray Enter presses no button. */
function focusList(event: Event) {
  const list = event.target instanceof Element && event.target.querySelector<HTMLElement>("[data-first-field]");
  if (!list) return;
  event.preventDefault();
  list.focus();
}

export function Inbox() {
  const { t } = useTranslation();
  const { isOpen } = useInbox();
  const isReviewing = useIsReviewing();
  useEffect(() => {
    if (isReviewing) showInbox(false);
  }, [isReviewing]);

  const proposals = useProposals();
  const waiting = proposals.filter(isWaiting);
  const ended = proposals
    .filter((plan) => !isWaiting(plan))
    .slice(-endedShown)
    .reverse();
  const label = t("inbox.button", { count: waiting.length });
  const hasList = waiting.length > 1;
  const cards = hasList ? ended : [...waiting, ...ended];
  return (
    <Popover.Root open={isOpen} onOpenChange={showInbox}>
      <Popover.Trigger asChild>
        <Button look="quiet" aria-label={label} title={label}>
          <InboxIcon />
          {waiting.length > 0 && <Badge tone="warning">{waiting.length}</Badge>}
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className={`stack ${styles.inbox}`}
          aria-label={t("inbox.title")}
          align="end"
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={(event) => isReviewing && event.preventDefault()}
          onEscapeKeyDown={(event) => narrowsSelection(event) && event.preventDefault()}
          onOpenAutoFocus={focusList}
        >
          {hasList && <WaitingPlans plans={waiting} />}
          {cards.map((plan) => (
            <PlanCard key={plan.planId} id={plan.planId} withProposer />
          ))}
          {proposals.length === 0 && (
            <Placeholder icon={<InboxIcon />} title={t("inbox.empty.title")}>
              <p>{t("inbox.empty.text")}</p>
            </Placeholder>
          )}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
