import { t } from "i18next";
import { create } from "zustand";
import { readCommit } from "../api/history";
import { usePlans } from "../api/plans";
import { rememberPerWorktree } from "../api/stored";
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

const useDraft = create<Draft>(() => blank);

// An amend is about the HEAD of the moment, so it does not outlast a visit.
rememberPerWorktree(
  useDraft,
  "message",
  ({ summary, description }) => ({ summary, description }),
  (saved) => ({ ...blank, ...saved }),
);

const draft = useDraft.getState;
const edit = (change: Partial<Draft>) => useDraft.setState(change);

export const useCommitMessage = () => ({ ...useDraft(), edit });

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
