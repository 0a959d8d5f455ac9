import { t } from "i18next";
import { create } from "zustand";
import { onLeaveRepository, useSession } from "../api/call";
import { shareUnchecked } from "../api/changes";
import { readCommit } from "../api/history";
import { usePlans } from "../api/plans";
import type { Change } from "../api/types";
import { attempt } from "./activity";

interface CommitMessage {
  summary: string;
  description: string;
}

interface Draft extends CommitMessage {
  amend: boolean;
  /** The message as it was taken from a commit, if it was. */
  borrowed?: string;
}

const blank: Draft = { summary: "", description: "", amend: false };

export const joined = ({ summary, description }: CommitMessage) => `${summary.trim()}\n\n${description}`;

/** Drafts by worktree, so that a look at another repository does not lose what was typed. */
const useDrafts = create<Record<string, Draft>>(() => ({}));

const worktree = () => useSession.getState().repository?.path ?? "";
const draft = () => useDrafts.getState()[worktree()] ?? blank;
const edit = (change: Partial<Draft>) => useDrafts.setState({ [worktree()]: { ...draft(), ...change } });

export const useCommitMessage = () => ({ ...useDrafts((drafts) => drafts[worktree()] ?? blank), edit });

/** Puts a commit's message in the form, unless the user has typed one. */
const borrowMessage = (commit: string) =>
  attempt(t("common.loading"), async (signal) => {
    const { subject, body } = await readCommit(commit, signal);
    const message = { summary: subject, description: body };
    if (joined(draft()).trim() === "") edit({ ...message, borrowed: joined(message) });
  });

export function setAmend(amend: boolean, head: string) {
  edit(!amend && draft().borrowed === joined(draft()) ? blank : { amend });
  if (amend) void borrowMessage(head);
}

// A commit may run long after the click, by way of the approval dialog.
usePlans.subscribe(({ lastRun }, before) => {
  if (!lastRun || lastRun === before.lastRun || lastRun.result.error) return;
  if (lastRun.request.message === joined(draft())) edit(blank);
  else if (lastRun.request.action === "uncommit") void borrowMessage(lastRun.preview.head);
});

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
