import { createContext, use, useEffect, useMemo } from "react";
import type { DiffLine, FoundLine } from "../../api/types";
import { literally } from "./Code";
import { FlowContext } from "./flow";
import { cellsOf, type Row } from "./rows";

/** What is being looked for in all the files of a scroll. Each new `line` is scrolled to. */
export interface Found {
  sought: string;
  line?: FoundLine;
}

export const FoundContext = createContext<Found>({ sought: "" });

export const isAt = (found: FoundLine, line: DiffLine) => found.old === line.old && found.new === line.new;

/** The indexes of the rows that show a text. */
export function rowsWith(rows: Row[], sought: string) {
  if (!sought) return [];
  const pattern = literally(sought);
  const matches = (row: Row) => cellsOf(row).some((line) => line && line.text.search(pattern) >= 0);
  return rows.flatMap((row, index) => (matches(row) ? [index] : []));
}

/** The index of the row that a search of the scroll is at, or -1. It tells the scroll where that row lies. */
export function useFoundRow(rows: Row[], path: string, startOf: (index: number) => number | undefined) {
  const { line, sought } = use(FoundContext);
  const index = useMemo(() => {
    if (line?.path !== path) return -1;
    const isIt = (cell?: DiffLine) => cell && isAt(line, cell);
    // After an edit, that number may be another line's.
    return rowsWith(rows, sought).find((each) => rows[each] && cellsOf(rows[each]).some(isIt)) ?? -1;
  }, [rows, path, line, sought]);

  const onFoundAt = use(FlowContext)?.onFoundAt;
  const offset = startOf(index);
  useEffect(() => {
    if (line && offset !== undefined) onFoundAt?.({ line, offset });
  }, [line, offset, onFoundAt]);
  return index;
}
