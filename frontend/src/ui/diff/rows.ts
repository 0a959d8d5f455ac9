import type { DiffFile, DiffLine } from "../../api/types";

/** The heading of a hunk. It also stands for the unchanged lines that are hidden before the hunk. */
export interface HunkRow {
  kind: "hunk";
  /** Gap n comes before hunk n. */
  gap: number;
  heading: string;
  lines: DiffLine[];
  hidesLines: boolean;
}

/** Stands for the unchanged lines that are, or may be, hidden after the last hunk. */
export interface RestRow {
  kind: "rest";
  gap: number;
}

/** One line of a unified diff. */
export interface LineRow {
  kind: "line";
  line: DiffLine;
}

/** The two halves of a side-by-side diff. An unchanged line is in both, and a changed one may face nothing. */
export interface PairRow {
  kind: "pair";
  old: DiffLine | undefined;
  new: DiffLine | undefined;
}

export type Row = HunkRow | RestRow | LineRow | PairRow;

export type LineKind = "unchanged" | "removed" | "added";

/** The backend gives a line a number on each side that has it. */
export function kindOf(line: DiffLine): LineKind {
  if (!line.old) return "added";
  if (!line.new) return "removed";
  return "unchanged";
}

/** Whether a row divides the text, and shows none of it. */
export function isDivider(row: Row): boolean {
  switch (row.kind) {
    case "hunk":
    case "rest":
      return true;
    case "line":
    case "pair":
      return false;
  }
}

/** The lines that a row shows, from left to right. */
export function cellsOf(row: Row): (DiffLine | undefined)[] {
  switch (row.kind) {
    case "hunk":
    case "rest":
      return [];
    case "line":
      return [row.line];
    case "pair":
      return [row.old, row.new];
  }
}

/** The lines that a row stands for when it is acted on. A heading stands for its whole hunk. */
export function linesOfRow(row: Row): DiffLine[] {
  switch (row.kind) {
    case "hunk":
      return row.lines;
    case "rest":
      return [];
    case "line":
    case "pair":
      return cellsOf(row).filter((line) => line !== undefined);
  }
}

/** The lines of the hunk that the row at an index comes under. */
export function hunkAt(rows: Row[], index: number): DiffLine[] {
  for (let above = index; above >= 0; above--) {
    const row = rows[above];
    if (row && isDivider(row)) return linesOfRow(row);
  }
  return [];
}

function unified(lines: DiffLine[]): LineRow[] {
  return lines.map((line) => ({ kind: "line", line }));
}

/** Puts each addition opposite the first removal before it that faces nothing yet. */
function paired(lines: DiffLine[]): PairRow[] {
  const rows: PairRow[] = [];
  let nextToFace = 0;
  for (const line of lines) {
    switch (kindOf(line)) {
      case "unchanged":
        rows.push({ kind: "pair", old: line, new: line });
        nextToFace = rows.length;
        break;
      case "removed":
        rows.push({ kind: "pair", old: line, new: undefined });
        break;
      case "added": {
        const removal = rows[nextToFace];
        if (removal) removal.new = line;
        else rows.push({ kind: "pair", old: undefined, new: line });
        nextToFace++;
        break;
      }
    }
  }
  return rows;
}

/** How many unchanged lines git puts on each side of a change. */
const contextLines = 3;

/** A diff does not say how long its file is. But if its last change has less than the full context, the file ends. */
function mayGoOn(diff: DiffFile) {
  const tail = diff.hunks.at(-1)?.lines.slice(-contextLines) ?? [];
  return tail.length === contextLines && tail.every((line) => kindOf(line) === "unchanged");
}

export const isInOld = (line: DiffLine) => kindOf(line) !== "added";
export const isInNew = (line: DiffLine) => kindOf(line) !== "removed";

export interface Expansion {
  /** The same diff with every line, once it has been read. */
  whole?: DiffFile;
  /** How many lines to show at each end of a gap. */
  revealed: Record<number, number>;
}

export function rowsOf(diff: DiffFile, sideBySide: boolean, { whole, revealed }: Expansion): Row[] {
  const layOut = sideBySide ? paired : unified;
  const newFile = whole?.hunks.flatMap((hunk) => hunk.lines.filter(isInNew)) ?? [];
  const revealedIn = (gap: number) => (whole ? (revealed[gap] ?? 0) : 0);
  const runs: Row[][] = [];

  // Positions count the lines of the new file that come before them.
  let gapStart = 0;
  for (const [gap, { heading, lines }] of diff.hunks.entries()) {
    const gapEnd = (lines.find(isInNew)?.new ?? 1) - 1;
    // A gap opens from the hunks beside it, and the first has none above.
    const fromAbove = gap > 0 ? revealedIn(gap) : 0;
    const hiddenStart = Math.min(gapEnd, gapStart + fromAbove);
    const hiddenEnd = Math.max(hiddenStart, gapEnd - revealedIn(gap));

    runs.push(layOut(newFile.slice(gapStart, hiddenStart)));
    runs.push([{ kind: "hunk", gap, heading, lines, hidesLines: hiddenEnd > hiddenStart }]);
    runs.push(layOut(newFile.slice(hiddenEnd, gapEnd).concat(lines)));
    gapStart = lines.findLast(isInNew)?.new ?? gapStart;
  }

  const lastGap = diff.hunks.length;
  const restStart = gapStart + (lastGap > 0 ? revealedIn(lastGap) : 0);
  runs.push(layOut(newFile.slice(gapStart, restStart)));
  const hasRest = whole ? restStart < newFile.length : mayGoOn(diff);
  if (hasRest) runs.push([{ kind: "rest", gap: lastGap }]);
  return runs.flat();
}
