import { useTranslation } from "react-i18next";
import { isRunningHere, usePlans } from "../../api/plans";
import { dismissNotice, useProtection } from "../../api/timeline";
import { preview } from "../../commands/operate";
import { agentName, say } from "../../locales/i18n";
import { clockTime, secondsOf } from "../../locales/time";
import { attempt } from "../../state/activity";
import { show, useLayout } from "../../state/layout";
import { Button } from "../../ui/Button";
import { DismissButton, Notice } from "../../ui/Feedback";

/** Says what work disappeared, and offers it back. It never takes the focus. */
export function LossNotice() {
  const { t } = useTranslation();
  const protection = useProtection().data;
  const isInTimeline = useLayout((layout) => layout.view === "timeline");
  // A hook may have hidden the work, and will then put it back.
  const isRunning = usePlans(isRunningHere);
  const losses = protection?.points.losses ?? [];
  const [loss] = losses;
  const actions = loss && (
    <>
      <Button look="quiet" onClick={() => show({ view: "timeline", point: loss.id })}>
        {t("common.show")}
      </Button>
      <Button onClick={() => preview({ action: "recover", target: loss.id }, protection?.folders[loss.worktree])}>
        {t("loss.bringBack")}
      </Button>
      <DismissButton onClick={() => attempt(t("settings.saving"), () => dismissNotice(loss.id))} />
    </>
  );
  const facts = loss && [
    loss.branch || loss.worktree,
    loss.loss?.during && t("loss.during", { what: say(loss.loss.during) }),
    loss.agent &&
      t("projects.cause", { agent: agentName(loss.agent.name), command: loss.agent.command || loss.agent.tool }),
    clockTime(secondsOf(loss.time)),
    losses.length > 1 && t("loss.more", { count: losses.length - 1 }),
  ];
  return (
    <aside aria-live="polite" aria-label={t("loss.notice")}>
      {loss?.title && !isInTimeline && !isRunning && (
        <Notice tone="warning" action={actions}>
          <p className="strong">{say(loss.title)}</p>
          <p className="small">{facts?.filter(Boolean).join(" · ")}</p>
        </Notice>
      )}
    </aside>
  );
}
