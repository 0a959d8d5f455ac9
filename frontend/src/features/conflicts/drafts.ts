import { defaultKeymap, history, historyKeymap, undoDepth } from "@codemirror/commands";
import { ChangeSet, EditorState, type Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import type { ConflictFile } from "../../api/types";
import "./editor.css";
import { blockWidgets, documentOf, nonce } from "./blocks";
import { drafts, useUnwritten } from "./unwritten";

/** A result that is being edited, and the file that it was made from. */
export interface Draft {
  file: ConflictFile;
  state: EditorState;
  /** All that leads from the file to the state. */
  changes: ChangeSet;
}

const sourceOf = ({ seen, encoding }: ConflictFile) => `${seen} ${encoding}`;

export function recordEdits(path: string, draft: Draft, edits: readonly Transaction[]) {
  for (const { state, changes, docChanged } of edits) {
    draft.state = state;
    if (!docChanged) continue;
    draft.changes = draft.changes.compose(changes);
    const { file } = draft;
    const unwritten = { of: sourceOf(file), attempt: file.attempt, nonce, changes: JSON.stringify(draft.changes) };
    useUnwritten.setState({ [path]: unwritten });
  }
}

/** The edits that an earlier visit left, if the file is still as it was then. */
function editsLeft(path: string, file: ConflictFile, length: number) {
  const left = useUnwritten.getState()[path];
  const none = ChangeSet.empty(length);
  if (left?.of !== sourceOf(file) || (left.attempt ?? file.attempt) !== file.attempt) return none;
  const changes = ChangeSet.fromJSON(JSON.parse(left.changes.replaceAll(left.nonce, nonce)));
  return changes.length === length ? changes : none;
}

const isSameConflict = (a: ConflictFile, b: ConflictFile) =>
  a.attempt === b.attempt && a.ours.text === b.ours.text && a.theirs.text === b.theirs.text;

/** What every editor here shares. Only a line feed ends a line, so that a stray carriage return is kept. */
export const plainText = (label: string) => [
  EditorState.lineSeparator.of("\n"),
  lineNumbers(),
  EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
];

const viewKeys = ["Mod-Enter", "Alt-ArrowUp", "Alt-ArrowDown"];

/** Returns the draft of this conflict. One with edits in it outlasts a change to the file on disk. */
export function draftOf(path: string, file: ConflictFile, label: string): Draft {
  const old = drafts.get(path);
  if (old && isSameConflict(old.file, file) && (old.file.seen === file.seen || undoDepth(old.state) > 0)) return old;

  const keys = [...defaultKeymap.filter(({ key = "" }) => !viewKeys.includes(key)), ...historyKeymap];
  const extensions = [plainText(label), history(), keymap.of(keys), blockWidgets(file.parts)];
  const fresh = EditorState.create({ doc: documentOf(file.parts), extensions });
  const changes = editsLeft(path, file, fresh.doc.length);
  const draft = { file, state: fresh.update({ changes }).state, changes };
  drafts.set(path, draft);
  return draft;
}
