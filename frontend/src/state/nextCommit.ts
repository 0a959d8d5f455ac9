import { useStatus } from "../api/changes";
import type { Request } from "../api/types";
import { useChosen } from "./checks";
import { useCommitMessage } from "./commitDraft";
import { useSignOff } from "./signOff";

/** The commit that the form would make, or what it still lacks. */
export type NextCommit =
  | { request: Request; obstacle?: undefined }
  | { request?: undefined; obstacle: "notRead" | "nothingChecked" | "nothingStaged" | "noSummary" };

export function useNextCommit(): NextCommit {
  const { summary, message, amend, isTemplate } = useCommitMessage();
  const signOff = useSignOff().signOff || undefined;
  const { changes, content } = useChosen();
  const status = useStatus().data;
  if (!status) return { obstacle: "notRead" };

  // An amend can be only a new message, and a merge can be complete with no file changed.
  const mayBeEmpty = amend || status.operation === "merge";
  if (changes.length === 0 && !mayBeEmpty) return { obstacle: content.staged ? "nothingStaged" : "nothingChecked" };
  if (isTemplate || summary.trim() === "") return { obstacle: "noSummary" };

  // The status names the branch of a rebase, which is not checked out until that ends.
  const branch = status.operation === "rebase" ? "HEAD" : status.branch || "HEAD";
  return { request: { action: amend ? "amend" : "commit", branch, message, signOff, ...content } };
}
