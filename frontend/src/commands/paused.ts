import { t } from "i18next";
import type { Command, WhyDisabled } from "../ui/command";
import type { CommandContext } from "./context";
import { operate, preview } from "./operate";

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
const canAbort = ({ stop }: CommandContext) => stop !== undefined && stop.kind !== "other";

/** The ways on from a merge, a rebase, a cherry-pick, a revert or an am that has stopped. */
export const pausedCommands = (context: CommandContext): Command[] => [
  {
    id: "operation.continue",
    label: t("commands.continue"),
    whyDisabled: whyNotPaused(context) || whyNotContinue(context),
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
    label: t("conflicts.abort"),
    whyDisabled: !canAbort(context) && whyNotPaused(context),
    run: () => preview({ action: "abort" }),
  },
];
