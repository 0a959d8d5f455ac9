import { t } from "i18next";
import { create } from "zustand";
import { hasMovedOn } from "../api/call";
import { onStatus, useCommitter, useStatus } from "../api/changes";
import { readMessage } from "../api/history";
import { onStepRun } from "../api/plans";
import { rememberPerWorktree } from "../api/stored";
import type { Plan, Status } from "../api/types";
import { attempt } from "./activity";
import { show } from "./layout";

interface CommitMessage {
  summary: string;
  description: string;
}

interface Text extends CommitMessage {
  /** The commit that it was taken from, until the user edits it. The two fields alone cannot rebuild that message. */
  source?: { commit: string; message: string };
  /** Set once the user has typed in it, after which the template no longer fills it. */
  isTyped?: boolean;
}

/** Amend is ticked for one commit of one branch, and is off anywhere else. */
interface Amend {
  branch: string;
  head: string;
  /** That commit's message, unless the user had typed their own. */
  text?: Text;
  /** Amend is unticked, and the form had no room for the edited message. */
  isOff?: boolean;
}

interface Draft {
  /** The message of the next commit. */
  text: Text;
  /** At most one for each commit of a branch. */
  amends: Amend[];
}

const blank: Text = { summary: "", description: "" };

export const joined = ({ summary, description }: CommitMessage) => `${summary.trim()}\n\n${description}`;

function fieldsOf(message: string): CommitMessage {
  const [summary = "", ...rest] = message.split(/\r?\n/);
  return { summary, description: rest.join("\n").replace(/^\s*\n/, "") };
}

const messageOf = (text: Text) => text.source?.message ?? joined(text);

const isBlank = (text: Text) => joined(text).trim() === "";

/** Only what the user has typed is worth keeping until its commit is checked out again. */
const isEdited = (amend: Amend): amend is Amend & { text: Text } =>
  Boolean(amend.text && !amend.text.source && !isBlank(amend.text));

type Place = Pick<Status, "branch" | "head">;

const isAt = (amend: Amend, place?: Place) => amend.head === place?.head && amend.branch === place.branch;

const isOn = (amend: Amend, place?: Place) => isAt(amend, place) && !amend.isOff;

const useDraft = create<Draft>(() => ({ text: blank, amends: [] }));

rememberPerWorktree(
  useDraft,
  "message",
  ({ text, amends }) => ({ ...text, amends: amends.filter(isEdited) }),
  ({ amends = [], ...text }) => ({ text: { ...blank, ...text }, amends }),
);

const amendAt = (place: Place) => useDraft.getState().amends.find((amend) => isAt(amend, place));

const keepAmends = (stays: (amend: Amend) => boolean) =>
  useDraft.setState(({ amends }) => ({ amends: amends.filter(stays) }));

const putAmend = (next: Amend) =>
  useDraft.setState(({ amends }) => ({ amends: [...amends.filter((amend) => !isAt(amend, next)), next] }));

/** The form as it stands on the commit that is checked out. */
export function useCommitMessage() {
  const draft = useDraft();
  const status = useStatus().data;
  const amend = draft.amends.find((other) => isOn(other, status));
  const template = useCommitter()?.template.text;
  const start = fieldsOf(template ?? "");
  const isUntouched = !amend && !draft.text.isTyped && isBlank(draft.text);
  const text: Text = amend?.text ?? (isUntouched ? start : draft.text);
  const { summary, description } = text;
  const isTemplate = Boolean(template) && !amend && joined(text).trim() === joined(start).trim();

  function edit(change: Partial<CommitMessage>) {
    const edited = { summary, description, ...change, isTyped: true };
    if (amend?.text) putAmend({ ...amend, text: edited });
    else useDraft.setState({ text: edited });
  }

  // An amend with no message keeps the commit's own, byte for byte.
  const message = amend && text.source?.commit === amend.head ? undefined : messageOf(text);
  return { summary, description, amend: Boolean(amend), isTemplate, message, edit };
}

/** The edited messages that are not in the form now. Each returns to it with its commit. */
export function useWaitingAmends() {
  const { amends } = useDraft();
  const status = useStatus().data;
  const waiting = amends.filter(isEdited).filter((amend) => status && !isOn(amend, status));
  return waiting.map((amend) => ({
    branch: amend.branch,
    head: amend.head,
    message: joined(amend.text),
    forget: () => keepAmends((other) => other !== amend),
  }));
}

/** Reads a commit's message into the form's two fields. */
const borrow = (commit: string, put: (text: Text) => void) =>
  attempt(t("common.loading"), async (signal) => {
    const message = await readMessage(commit, signal);
    if (hasMovedOn(signal)) return;
    put({ ...fieldsOf(message.trimStart()), source: { commit, message } });
  });

/** Ticks Amend, and puts the commit's message in the form unless the user has typed one. */
export function startAmend({ branch, head }: Status) {
  const earlier = amendAt({ branch, head });
  if (earlier) {
    putAmend({ ...earlier, isOff: false });
    return;
  }
  const amend = { branch, head };
  putAmend(amend);
  void borrow(head, (text) => {
    const now = amendAt(amend);
    if (now && !now.text && isBlank(useDraft.getState().text)) putAmend({ ...now, text });
  });
}

/** Unticks Amend. A message that the user has edited stays in the form, or waits if another is there. */
export function endAmend(status: Status) {
  const amend = amendAt(status);
  keepAmends((other) => other !== amend);
  if (!amend || !isEdited(amend)) return;
  if (isBlank(useDraft.getState().text)) useDraft.setState({ text: amend.text });
  else putAmend({ ...amend, isOff: true });
}

onStatus((status) => {
  const stays = (amend: Amend) => isAt(amend, status) || isEdited(amend);
  if (!useDraft.getState().amends.every(stays)) keepAmends(stays);
});

// When a commit that was taken back returns, as by Undo, its message is in use again.
let lastHead: string | undefined;
onStatus(({ head }) => {
  if (head !== lastHead && head === useDraft.getState().text.source?.commit) useDraft.setState({ text: blank });
  lastHead = head;
});

/** A request names "HEAD" for its branch in a rebase, and when none is checked out. */
const isSpent = (amend: Amend, { request, preview }: Plan) =>
  amend.head === preview.head && (request.branch === amend.branch || request.branch === "HEAD");

// A commit may run long after the click, by way of the approval dialog.
onStepRun(({ commit, messages }, plan) => {
  if (messages?.includes(messageOf(useDraft.getState().text))) useDraft.setState({ text: blank });
  if (commit) show({ composing: false });
  if (commit?.amends && plan.origin === "user") keepAmends((amend) => !isSpent(amend, plan));
});

/** Puts the message of a commit that was taken back in the form, unless the user has typed one. */
export const takeBackMessage = (commit: string) =>
  borrow(commit, (text) => isBlank(useDraft.getState().text) && useDraft.setState({ text }));
