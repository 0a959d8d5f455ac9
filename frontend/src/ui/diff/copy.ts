import type { Row } from "./rows";

interface Place {
  row: number;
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
  return { row: Number(row.dataset.index), side: Number(cell?.dataset.side ?? 0), column: before.toString().length };
}

/** The selected text, from the rows themselves: no gutter, one side only, and the lines that have scrolled away too. */
export function selectedText(rows: Row[]) {
  const selection = getSelection();
  const anchor = selection && placeOf(selection.anchorNode, selection.anchorOffset);
  const focus = selection && placeOf(selection.focusNode, selection.focusOffset);
  if (!anchor || !focus) return undefined;
  const [start, end] =
    (anchor.row - focus.row || anchor.column - focus.column) <= 0 ? [anchor, focus] : [focus, anchor];
  return rows
    .slice(start.row, end.row + 1)
    .flatMap((row, i) => {
      const line = Array.isArray(row) ? row[anchor.side] : undefined;
      return line?.text.slice(i === 0 ? start.column : 0, start.row + i === end.row ? end.column : undefined) ?? [];
    })
    .join("\n");
}
