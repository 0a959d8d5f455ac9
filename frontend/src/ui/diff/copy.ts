import { cellsOf, type Row } from "./rows";

/** A position in the text of a diff. */
export interface Place {
  row: number;
  /** Which of the row's cells. */
  side: number;
  column: number;
}

export function placeOf(node: Node | null, offset: number): Place | undefined {
  const element = node instanceof Element ? node : node?.parentElement;
  const row = element?.closest<HTMLElement>("[data-index]");
  if (!node || !row) return undefined;
  const cell = element?.closest<HTMLElement>("[data-side]");
  const before = new Range();
  before.setStart(cell?.querySelector("code") ?? node, 0);
  before.setEnd(node, offset);
  return {
    row: Number(row.dataset.index),
    side: Number(cell?.dataset.side ?? 0),
    column: before.toString().length,
  };
}

function comesAfter(a: Place, b: Place) {
  return a.row === b.row ? a.column > b.column : a.row > b.row;
}

/** The text from where a selection began to where it ends, on the side where it began. */
export function textBetween(rows: Row[], anchor: Place, focus: Place) {
  const isBackwards = comesAfter(anchor, focus);
  const start = isBackwards ? focus : anchor;
  const end = isBackwards ? anchor : focus;
  const texts: string[] = [];
  for (let index = start.row; index <= end.row; index++) {
    const row = rows[index];
    const line = row && cellsOf(row)[anchor.side];
    if (!line) continue;
    const from = index === start.row ? start.column : 0;
    const to = index === end.row ? end.column : line.text.length;
    texts.push(line.text.slice(from, to));
  }
  return texts.join("\n");
}

/** The selected text, from the rows themselves: no gutter, one side only, and the lines that have scrolled away too. */
export function selectedText(rows: Row[]) {
  const selection = getSelection();
  if (!selection) return undefined;
  const anchor = placeOf(selection.anchorNode, selection.anchorOffset);
  const focus = placeOf(selection.focusNode, selection.focusOffset);
  if (!anchor || !focus) return undefined;
  return textBetween(rows, anchor, focus);
}
