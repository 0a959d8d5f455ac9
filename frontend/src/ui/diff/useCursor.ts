import { type KeyboardEvent, type MouseEvent, useRef, useState } from "react";
import { isChanged } from "../../api/diffLine";
import type { DiffLine } from "../../api/types";
import type { Commenting } from "./notes";
import { cellsOf, isDivider, linesOfRow, type Row } from "./rows";

/** What can be done with the changed lines of an uncommitted file, or of a commit that is being split. */
export interface Picking {
  isChecked: (line: DiffLine) => boolean;
  setChecked: (lines: DiffLine[], checked: boolean) => void;
  discard?: (lines: DiffLine[]) => void;
}

const nowhere = -1;

/** The changed lines in a range of rows. A heading stands for its hunk only when it is the whole range. */
function changesBetween(rows: Row[], from: number, to: number) {
  if (from === nowhere) return [];
  const range = rows.slice(Math.min(from, to), Math.max(from, to) + 1);
  const counted = from === to ? range : range.filter((row) => !isDivider(row));
  return counted.flatMap(linesOfRow).filter(isChanged);
}

interface Uses {
  picking?: Picking;
  commenting?: Commenting;
  scrollTo: (index: number) => void;
  firstInView: () => number | undefined;
}

/** The rows that the keyboard and the menu act on: from the anchor, where the range began, to the head. */
export function useCursor(rows: Row[], { picking, commenting, scrollTo, firstInView }: Uses) {
  const [{ anchor, head }, setRange] = useState({ anchor: nowhere, head: nowhere });
  /** While the mouse is dragged over gutters, whether it checks them or unchecks them. */
  const dragChecks = useRef<boolean>(undefined);
  const lines = changesBetween(rows, anchor, head);

  const isAt = (index: number) => Math.min(anchor, head) <= index && index <= Math.max(anchor, head);

  function moveTo(index: number, extend = false) {
    const keepsAnchor = extend && anchor !== nowhere;
    setRange({ anchor: keepsAnchor ? anchor : index, head: index });
  }

  /** Goes to the next row that has a change or can be commented on, or with Alt to the next hunk. */
  function step(by: 1 | -1, { altKey, shiftKey }: KeyboardEvent) {
    const first = head === nowhere && commenting ? (firstInView() ?? 0) : head + by;
    for (let next = first; next >= 0 && next < rows.length; next += by) {
      const row = rows[next];
      if (!row || (altKey && row.kind !== "hunk")) continue;
      if (!commenting && !linesOfRow(row).some(isChanged)) continue;
      moveTo(next, shiftKey);
      scrollTo(next);
      return;
    }
  }

  function onKeyDown(event: KeyboardEvent) {
    if (!(picking || commenting) || event.target !== event.currentTarget || event.ctrlKey || event.metaKey) return;
    switch (event.key) {
      case "ArrowDown":
        step(1, event);
        break;
      case "ArrowUp":
        step(-1, event);
        break;
      case " ":
        if (!picking) return;
        picking.setChecked(lines, !lines.every(picking.isChecked));
        break;
      case "Enter": {
        const chosen = rows
          .filter((_, index) => isAt(index))
          .flatMap(cellsOf)
          .filter((line) => line !== undefined);
        if (!commenting || chosen.length === 0) return;
        commenting.onComment(chosen, false);
        break;
      }
      case "Delete":
      case "Backspace":
        if (lines.length > 0) picking?.discard?.(lines);
        break;
      default:
        return;
    }
    event.preventDefault();
  }

  function endDrag() {
    dragChecks.current = undefined;
  }

  /** A click on a gutter toggles its line, and dragging or Shift does the same to more. */
  const gutterOf = (index: number, line: DiffLine) => ({
    onMouseDown(event: MouseEvent) {
      if (event.button !== 0 || !picking) return;
      const extend = event.shiftKey && anchor !== nowhere;
      const clicked = extend ? changesBetween(rows, anchor, index) : [line];
      dragChecks.current = !picking.isChecked(line);
      picking.setChecked(clicked, dragChecks.current);
      moveTo(index, extend);
      addEventListener("mouseup", endDrag, { once: true });
    },
    onMouseEnter() {
      if (dragChecks.current === undefined) return;
      picking?.setChecked(changesBetween(rows, anchor, index), dragChecks.current);
      moveTo(index, true);
    },
  });

  return { lines, head, isAt, moveTo, onKeyDown, gutterOf };
}
