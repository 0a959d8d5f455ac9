import { defaultKeymap, history, historyKeymap, undoDepth } from "@codemirror/commands";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { onLeaveRepository } from "../../api/call";
import type { ConflictFile } from "../../api/types";
import "./editor.css";
import { blockWidgets, documentOf, type PickLabels } from "./blocks";

/** A result that is being edited, and the file that it was made from. */
export interface Draft {
  file: ConflictFile;
  state: EditorState;
}

/** Drafts by path, so that looking at another file or view loses no edit. */
const drafts = new Map<string, Draft>();
onLeaveRepository(() => drafts.clear());

export const forgetDraft = (path: string) => drafts.delete(path);

/** What every editor here shares. Only a line feed ends a line, so that a stray carriage return is kept. */
export const plainText = (label: string) => [
  EditorState.lineSeparator.of("\n"),
  lineNumbers(),
  EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
];

const viewKeys = ["Mod-Enter", "Alt-ArrowUp", "Alt-ArrowDown"];

/** Returns the draft of this conflict. One with edits in it outlasts a change to the file on disk. */
export function draftOf(path: string, file: ConflictFile, label: string, picks: PickLabels): Draft {
  const old = drafts.get(path);
  const isSameConflict = old?.file.ours.text === file.ours.text && old.file.theirs.text === file.theirs.text;
  if (isSameConflict && (old.file.seen === file.seen || undoDepth(old.state) > 0)) return old;

  const keys = [...defaultKeymap.filter(({ key = "" }) => !viewKeys.includes(key)), ...historyKeymap];
  const extensions = [plainText(label), history(), keymap.of(keys), blockWidgets(file.parts, picks)];
  const draft = { file, state: EditorState.create({ doc: documentOf(file.parts), extensions }) };
  drafts.set(path, draft);
  return draft;
}
