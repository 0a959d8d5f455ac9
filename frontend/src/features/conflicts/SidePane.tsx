import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { useEffect, useRef } from "react";
import styles from "./Conflicts.module.css";
import { plainText } from "./drafts";
import type { SideLabel } from "./sides";

interface Props {
  side: "ours" | "base" | "theirs";
  label: SideLabel;
  text: string;
  /** The lines before the current block, and this side's lines in it. */
  before?: string;
  within?: string;
}

const setMarked = StateEffect.define<DecorationSet>();
const marked = StateField.define({
  create: () => Decoration.none,
  update: (lines, change) => change.effects.find((effect) => effect.is(setMarked))?.value ?? lines,
  provide: (field) => EditorView.decorations.from(field),
});
const markedLine = Decoration.line({ class: "marked" });

/** One version of the file, whole and read-only, scrolled to the current block. */
export function SidePane({ side, label, text, before, within = "" }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(undefined);

  useEffect(() => {
    const extensions = [plainText(label.name), EditorState.readOnly.of(true), marked];
    const view = new EditorView({ doc: text, extensions, parent: parent.current ?? undefined });
    editor.current = view;
    return () => view.destroy();
  }, [text, label.name]);

  useEffect(() => {
    const view = editor.current;
    if (!view || before === undefined) return;
    const inContext = text.indexOf(before + within);
    const from = inContext >= 0 ? inContext + before.length : within ? text.indexOf(within) : -1;
    if (from < 0) return;
    const lines = [];
    for (let at = from; at < from + within.length; at = view.state.doc.lineAt(at).to + 1) {
      lines.push(markedLine.range(view.state.doc.lineAt(at).from));
    }
    view.dispatch({ effects: [setMarked.of(Decoration.set(lines)), EditorView.scrollIntoView(from, { y: "center" })] });
  }, [text, before, within]);

  return (
    <div className={styles.side} data-side={side}>
      <div className={`row ${styles.caption}`}>
        <span className="strong clip">{label.name}</span>
        <span className="fill muted small">{label.detail}</span>
      </div>
      <div ref={parent} className={styles.editor} />
    </div>
  );
}
