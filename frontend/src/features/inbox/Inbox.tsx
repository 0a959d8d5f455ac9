import { Inbox as InboxIcon } from "lucide-react";
import { Popover } from "radix-ui";
import { useEffect } from "react";
import { useTranslation } from "react-i18next";
import { decline, isWaiting, usePlans, useProposals } from "../../api/plans";
import { PlanCard } from "../../components/PlanCard";
import { attempt } from "../../state/activity";
import { showInbox, useInbox } from "../../state/inbox";
import { Button } from "../../ui/Button";
import { Badge, Placeholder } from "../../ui/Feedback";
import styles from "./Inbox.module.css";

const endedShown = 10;

export function Inbox() {
  const { t } = useTranslation();
  const { isOpen } = useInbox();
  const reviewing = usePlans((plans) => plans.reviewing);
  useEffect(() => {
    if (reviewing) showInbox(false);
  }, [reviewing]);

  const proposals = useProposals();
  const waiting = proposals.filter(isWaiting);
  const ended = proposals
    .filter((plan) => !isWaiting(plan))
    .slice(-endedShown)
    .reverse();
  const label = t("inbox.button", { count: waiting.length });
  const declineAll = () =>
    attempt(t("inbox.declineAll"), () => Promise.all(waiting.map((plan) => decline(plan.planId))));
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
          onCloseAutoFocus={(event) => reviewing && event.preventDefault()}
        >
          {[...waiting, ...ended].map((plan) => (
            <PlanCard key={plan.planId} id={plan.planId} withProposer />
          ))}
          {waiting.length > 1 && <Button onClick={declineAll}>{t("inbox.declineAll")}</Button>}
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
