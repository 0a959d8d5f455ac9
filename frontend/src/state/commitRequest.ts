import { useStatus } from "../api/changes";
import type { Request } from "../api/types";
import { useChosen } from "./checks";
import { useCommitMessage } from "./commitDraft";

/** The commit that the form would make, if it is complete. */
export function useCommitRequest(): Request | undefined {
  const { summary, message, amend } = useCommitMessage();
  const { changes, content } = useChosen();
  const status = useStatus().data;
  // An amend can be only a new message, and a merge can be complete with no file changed.
  const mayBeEmpty = amend || status?.operation === "merge";
  if (!status || summary.trim() === "" || (changes.length === 0 && !mayBeEmpty)) return undefined;
  // The status names the branch of a rebase, which is not checked out until that ends.
  const branch = status.operation === "rebase" ? "HEAD" : status.branch || "HEAD";
  return { action: amend ? "amend" : "commit", branch, message, ...content };
}
