import { t } from "i18next";
import type { Status, Sync } from "../api/types";
import type { Chosen } from "../state/checks";
import type { WhyDisabled } from "../ui/command";

/** The reason of a command that takes exactly one file. */
export function whyNotOneFile(paths: readonly string[]): WhyDisabled {
  if (paths.length === 0) return t("why.noFileSelected");
  return paths.length > 1 && t("why.severalFiles");
}

export function whyNothingChosen({ changes, content }: Chosen): WhyDisabled {
  return changes.length === 0 && t(content.staged ? "why.nothingStaged" : "why.nothingChecked");
}

export function whyNoRemote(sync: Sync | undefined): WhyDisabled {
  if (!sync) return t("why.notRead");
  return sync.remotes.length === 0 && t("why.noRemote");
}

export function whyNoBranch(status: Status | undefined): WhyDisabled {
  if (!status) return t("why.notRead");
  return !status.branch && t("why.noBranch");
}

export function whyNoCommits(status: Status | undefined): WhyDisabled {
  if (!status) return t("why.notRead");
  return !status.head && t("why.noCommits");
}
