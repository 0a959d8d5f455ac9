import { type KeyboardEvent, type MouseEvent, useRef, useState } from "react";
import { isChanged } from "../../api/diffLine";
import type { DiffLine } from "../../api/types";
import { linesIn, type Row } from "./rows";

/** What can be done with the changed lines of an uncommitted file. */
export interface Picking {
  isChecked: (line: DiffLine) => boolean;
  setChecked: (lines: DiffLine[], checked: boolean) => void;
  discard: (lines: DiffLine[]) => void;
}

/** The rows that the keyboard and the menu act on. A heading stands for its hunk. */
export function useCursor(rows: Row[], picking: Picking | undefined, scrollTo: (row: number) => void) {
  const [{ anchor, head }, setRange] = useState({ anchor: -1, head: -1 });
  const dragged = useRef<boolean>(undefined);
  const linesBetween = (from: number, to: number) => {
    const range = from < 0 ? [] : rows.slice(Math.min(from, to), Math.max(from, to) + 1);
    return [
      ...new Set(range.flatMap((row) => (Array.isArray(row) || from === to ? linesIn(row) : [])).filter(isChanged)),
    ];
  };
  const lines = linesBetween(anchor, head);
  const isAt = (row: number) => Math.min(anchor, head) <= row && row <= Math.max(anchor, head);
  const moveTo = (row: number, extend = false) => setRange({ anchor: extend && anchor >= 0 ? anchor : row, head: row });

  function step(by: number, stops: (row: Row) => boolean, extend: boolean) {
    for (let next = head + by; next >= 0 && next < rows.length; next += by) {
      if (!stops(rows[next] ?? [])) continue;
      moveTo(next, extend);
      return scrollTo(next);
    }
  }

  function onKeyDown(event: KeyboardEvent) {
    if (!picking || event.target !== event.currentTarget || event.ctrlKey || event.metaKey) return;
    const isStop = (row: Row) => linesIn(row).some(isChanged) && (!event.altKey || !Array.isArray(row));
    const discard = () => lines.length > 0 && picking.discard(lines);
    const action = {
      ArrowDown: () => step(1, isStop, event.shiftKey),
      ArrowUp: () => step(-1, isStop, event.shiftKey),
      " ": () => picking.setChecked(lines, !lines.every(picking.isChecked)),
      Delete: discard,
      Backspace: discard,
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  /** A click on a gutter toggles its line, and dragging or Shift does the same to more. */
  const gutterOf = (row: number, line: DiffLine) => ({
    onMouseDown(event: MouseEvent) {
      if (event.button !== 0 || !picking) return;
      const extend = event.shiftKey && anchor >= 0;
      dragged.current = !picking.isChecked(line);
      picking.setChecked(extend ? linesBetween(anchor, row) : [line], dragged.current);
      moveTo(row, extend);
      addEventListener("mouseup", () => (dragged.current = undefined), { once: true });
    },
    onMouseEnter() {
      if (dragged.current === undefined) return;
      picking?.setChecked(linesBetween(anchor, row), dragged.current);
      moveTo(row, true);
    },
  });

  return { lines, head, isAt, moveTo, onKeyDown, gutterOf };
}
