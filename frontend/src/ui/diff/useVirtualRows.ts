import { defaultRangeExtractor, type Range, useVirtualizer } from "@tanstack/react-virtual";
import { type RefObject, use, useCallback } from "react";
import { placeOf } from "./copy";
import { FlowContext } from "./flow";
import type { Row } from "./rows";

/** The heights that the style sheet gives rows that do not wrap. */
const heights: Record<Row["kind"], number> = { hunk: 26, rest: 26, line: 20, pair: 20 };

/** The rows in which the text selection starts and ends, as far as they are inside the scroller. */
function selectionEnds(scroller: HTMLElement | null) {
  const selection = getSelection();
  if (!selection || !scroller) return [];
  return [selection.anchorNode, selection.focusNode]
    .filter((node) => scroller.contains(node))
    .map((node) => placeOf(node, 0)?.row)
    .filter((row) => row !== undefined);
}

interface Placement {
  wraps: boolean;
  scroller: RefObject<HTMLElement | null>;
  /** Where the rows start in a scroll that they share with others. */
  offset?: number;
  /** The rows that have something below them, by index. */
  withNotes: ReadonlyMap<number, unknown>;
}

/** Decides which rows are in the page: those in view, and those that a selection or a note needs. */
export function useVirtualRows(rows: Row[], { wraps, scroller, offset, withNotes }: Placement) {
  // A new function makes the virtualizer measure again, as it must when rows move.
  const getItemKey = useCallback(
    (index: number) => `${index} ${wraps} ${rows[index]?.kind} ${withNotes.has(index)}`,
    [rows, wraps, withNotes],
  );

  // A selection lasts only while the rows at its ends are in the page. A note is kept for its height and its focus.
  function rangeExtractor(range: Range) {
    const ends = selectionEnds(scroller.current).filter((row) => row < range.count);
    const needed = new Set([...defaultRangeExtractor(range), ...ends, ...withNotes.keys()]);
    return [...needed].sort((a, b) => a - b);
  }

  const flow = use(FlowContext);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getItemKey,
    getScrollElement: () => (flow?.scroller ?? scroller).current,
    scrollMargin: offset,
    initialOffset: () => flow?.scroller.current?.scrollTop ?? 0,
    // Only the owner of a shared scroller moves it.
    ...(flow && { scrollToFn: () => {} }),
    estimateSize: (index) => heights[rows[index]?.kind ?? "line"],
    overscan: 20,
    rangeExtractor,
  });
  if (flow) virtualizer.shouldAdjustScrollPositionOnItemSizeChange = () => false;
  return virtualizer;
}
