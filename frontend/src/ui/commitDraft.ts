import { t } from "i18next";
import { create } from "zustand";
import { hasMovedOn } from "../api/call";
import { onStatus, useStatus } from "../api/changes";
import { readMessage } from "../api/history";
import { usePlans } from "../api/plans";
import { rememberPerWorktree } from "../api/stored";
import type { Plan, Status } from "../api/types";
import { attempt } from "./activity";

interface CommitMessage {
  summary: string;
  description: string;
}

interface Text extends CommitMessage {
  /** The commit that it was taken from, until the user edits it. The two fields alone cannot rebuild that message. */
  source?: { commit: string; message: string };
}

/** Amend is ticked for one commit of one branch, and is off anywhere else. */
interface Amend {
  branch: string;
  head: string;
  /** That commit's message, unless the user had typed their own. */
  text?: Text;
}

interface Draft {
  /** The message of the next commit. */
  text: Text;
  amend?: Amend;
}

const blank: Text = { summary: "", description: "" };

export const joined = ({ summary, description }: CommitMessage) => `${summary.trim()}\n\n${description}`;

const messageOf = (text: Text) => text.source?.message ?? joined(text);

const isBlank = (text: Text) => joined(text).trim() === "";

/** Only what the user has typed is worth keeping until its commit is checked out again. */
const ifEdited = (amend?: Amend) => (amend?.text && !amend.text.source ? amend : undefined);

const isAt = (amend?: Amend, status?: Pick<Status, "branch" | "head">) =>
  Boolean(amend && amend.head === status?.head && amend.branch === status.branch);

const useDraft = create<Draft>(() => ({ text: blank }));

rememberPerWorktree(
  useDraft,
  "message",
  ({ text, amend }) => ({ ...text, amend: ifEdited(amend) }),
  ({ amend, ...text }) => ({ text: { ...blank, ...text }, amend }),
);

/** The form as it stands on the commit that is checked out. */
export function useCommitMessage() {
  const draft = useDraft();
  const status = useStatus().data;
  const amend = isAt(draft.amend, status) ? draft.amend : undefined;
  const text = amend?.text ?? draft.text;
  const { summary, description } = text;

  function edit(change: Partial<CommitMessage>) {
    const edited = { summary, description, ...change };
    useDraft.setState(amend?.text ? { amend: { ...amend, text: edited } } : { text: edited });
  }

  // An amend with no message keeps the commit's own, byte for byte.
  const message = amend && text.source?.commit === amend.head ? undefined : messageOf(text);
  return { summary, description, amend: Boolean(amend), message, edit };
}

/** An edited message for a commit that is not checked out now. It returns to the form with that commit. */
export function useWaitingAmend() {
  const amend = ifEdited(useDraft((draft) => draft.amend));
  const status = useStatus().data;
  if (!status || !amend?.text || isAt(amend, status)) return undefined;
  return { head: amend.head, message: joined(amend.text), forget: () => useDraft.setState({ amend: undefined }) };
}

/** Reads a commit's message into the form's two fields. */
const borrow = (commit: string, put: (text: Text) => void) =>
  attempt(t("common.loading"), async (signal) => {
    const message = await readMessage(commit, signal);
    if (hasMovedOn(signal)) return;
    const [summary = "", ...rest] = message.trimStart().split(/\r?\n/);
    put({ summary, description: rest.join("\n").replace(/^\s*\n/, ""), source: { commit, message } });
  });

/** Ticks Amend, and puts the commit's message in the form unless the user has typed one. */
export function startAmend({ branch, head }: Status) {
  if (isAt(useDraft.getState().amend, { branch, head })) return;
  const amend = { branch, head };
  useDraft.setState({ amend });
  void borrow(head, (text) => {
    const now = useDraft.getState();
    if (now.amend === amend && isBlank(now.text)) useDraft.setState({ amend: { ...amend, text } });
  });
}

/** Unticks Amend. A message that the user has edited stays in the form. */
export function endAmend() {
  const { text, amend } = useDraft.getState();
  useDraft.setState({ text: ifEdited(amend)?.text ?? text, amend: undefined });
}

onStatus((status) => {
  const { amend } = useDraft.getState();
  if (amend && !isAt(amend, status)) useDraft.setState({ amend: ifEdited(amend) });
});

// When a commit that was taken back returns, as by Undo, its message is in use again.
let lastHead: string | undefined;
onStatus(({ head }) => {
  if (head !== lastHead && head === useDraft.getState().text.source?.commit) useDraft.setState({ text: blank });
  lastHead = head;
});

function afterRun({ origin, request, preview }: Plan) {
  if (request.message === messageOf(useDraft.getState().text)) useDraft.setState({ text: blank });
  if (request.action === "amend" && origin === "user") useDraft.setState({ amend: undefined });
  if (request.action === "uncommit") {
    void borrow(preview.head, (text) => isBlank(useDraft.getState().text) && useDraft.setState({ text }));
  }
}

// A commit may run long after the click, by way of the approval dialog.
usePlans.subscribe(({ lastRun }, before) => {
  if (lastRun && lastRun !== before.lastRun && !lastRun.result.error) afterRun(lastRun);
});
