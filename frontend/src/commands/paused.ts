import { t } from "i18next";
import type { PausedPlan } from "../api/types";
import type { Command, WhyDisabled } from "../ui/command";
import type { CommandContext } from "./context";
import { operate, preview } from "./operate";

/** While some other operation has stopped, Continue and Abort are about that one. */
export const isAboutPlan = (plan: PausedPlan | undefined): plan is PausedPlan => plan?.isBehindStop === false;

export const continueLabel = (plan: PausedPlan | undefined) =>
  t(isAboutPlan(plan) && plan.rest.length > 0 ? "pausedPlan.continue" : "common.continue");

export const abortLabel = (plan: PausedPlan | undefined) =>
  t(isAboutPlan(plan) ? "pausedPlan.abort" : "conflicts.abort");

function whyNotPaused({ status, stop }: CommandContext): WhyDisabled {
  if (!status) return t("why.notRead");
  if (status.operation) return false;
  return t(stop ? "why.noOperation" : "why.notPaused");
}

function whyNotContinue({ status, isAmending }: CommandContext): WhyDisabled {
  const count = status?.changes.filter((change) => change.kind === "conflicted").length ?? 0;
  if (count > 0) return t("why.unresolved", { count });
  // Continue would go past the commit, and leave its new message behind.
  return isAmending && status?.operation === "rebase" && t("why.amending");
}

function whyNotSkip({ status, stop }: CommandContext): WhyDisabled {
  if (status?.operation === "merge") return t("why.mergeHasNoSkip");
  return stop?.isPaused && t("why.nothingToSkip");
}

/** Belay can also take back what it caused the conflicts of, such as applying a stash. */
const canAbort = ({ stop, pausedPlan }: CommandContext) =>
  isAboutPlan(pausedPlan) || (stop !== undefined && stop.kind !== "other");

/** The ways on from a merge, a rebase, a cherry-pick, a revert or an am that has stopped, and from a paused plan. */
export const pausedCommands = (context: CommandContext): Command[] => [
  {
    id: "operation.continue",
    label: t(isAboutPlan(context.pausedPlan) ? "pausedPlan.continue" : "commands.continue"),
    whyDisabled: (!isAboutPlan(context.pausedPlan) && whyNotPaused(context)) || whyNotContinue(context),
    run: () => operate({ action: "continue" }),
  },
  {
    id: "operation.skip",
    label: t("conflicts.skip"),
    whyDisabled: whyNotPaused(context) || whyNotSkip(context),
    run: () => preview({ action: "skip" }),
  },
  {
    id: "operation.abort",
    label: abortLabel(context.pausedPlan),
    whyDisabled: !canAbort(context) && whyNotPaused(context),
    run: () => preview({ action: "abort" }),
  },
  {
    id: "plan.dropSteps",
    label: t("pausedPlan.drop"),
    whyDisabled: !context.pausedPlan?.rest.length && t("why.noWaitingSteps"),
    run: () => preview({ action: "drop_steps" }),
  },
];
