import { create } from "zustand";
import { onLeaveRepository, useSession } from "../../api/call";
import { shareUnchecked } from "../../api/changes";
import type { Change } from "../../api/types";

interface CommitMessage {
  summary: string;
  description: string;
}

const blank: CommitMessage = { summary: "", description: "" };

/** Messages by worktree, so that a look at another repository does not lose what was typed. */
const useMessages = create<Record<string, CommitMessage>>(() => ({}));

export function useCommitMessage() {
  const worktree = useSession((session) => session.repository?.path ?? "");
  const message = useMessages((messages) => messages[worktree] ?? blank);
  return {
    ...message,
    edit: (change: Partial<CommitMessage>) => useMessages.setState({ [worktree]: { ...message, ...change } }),
    clear: () => useMessages.setState({ [worktree]: blank }),
  };
}

/** A change is checked until the user unchecks it. Checking never touches the index. */
export const useUnchecked = create<ReadonlySet<string>>(() => new Set());

onLeaveRepository(() => useUnchecked.setState(new Set(), true));

export function setChecked(changes: Change[], checked: boolean) {
  const unchecked = new Set(useUnchecked.getState());
  for (const { path } of changes) {
    if (checked) unchecked.delete(path);
    else unchecked.add(path);
  }
  useUnchecked.setState(unchecked, true);
  void shareUnchecked([...unchecked]);
}

/** A repository inside this one cannot be committed. */
export const isCheckable = (change: Change) => change.kind !== "nested";
