import type { DiffFile, DiffLine } from "../../api/types";

/** A hunk's heading, or after the last hunk, the rest of the file. */
export interface Heading {
  gap: number;
  text: string;
  lines: DiffLine[];
  /** Whether unchanged lines are, or may be, hidden here. */
  hides: boolean;
}

/** One line, or side by side two, of which either may be missing. */
export type Row = Heading | (DiffLine | undefined)[];

export const linesIn = (row: Row) => (Array.isArray(row) ? row.filter((line) => line !== undefined) : row.lines);

const contextLines = 3;

export interface Expansion {
  /** The same diff with every line, once it has been read. */
  whole?: DiffFile;
  /** How many lines to show at each end of a gap. Gap n comes before hunk n. */
  revealed: Record<number, number>;
}

function paired(lines: DiffLine[]): Row[] {
  const rows: (DiffLine | undefined)[][] = [];
  let waiting = 0;
  for (const line of lines) {
    const removal = rows[waiting];
    if (line.old && line.new) waiting = rows.push([line, line]);
    else if (line.old) rows.push([line, undefined]);
    else if (removal) removal[1] = line;
    else rows.push([undefined, line]);
    if (!line.old) waiting++;
  }
  return rows;
}

export function rowsOf({ hunks }: DiffFile, sideBySide: boolean, { whole, revealed }: Expansion): Row[] {
  const laidOut = (lines: DiffLine[]) => (sideBySide ? paired(lines) : lines.map((line) => [line]));
  const all = whole?.hunks.flatMap((hunk) => hunk.lines.filter((line) => line.new)) ?? [];
  let shown = 0;
  return [...hunks, undefined].flatMap((hunk, gap): Row[] => {
    const lines = hunk?.lines ?? [];
    const mayGoOn =
      hunks
        .at(-1)
        ?.lines.slice(-contextLines)
        .filter((line) => line.old && line.new).length === contextLines;
    const end = hunk ? (lines.find((line) => line.new)?.new ?? 1) - 1 : whole ? all.length : shown + Number(mayGoOn);
    const count = whole ? (revealed[gap] ?? 0) : 0;
    const top = Math.min(end, shown + (gap > 0 ? count : 0));
    const bottom = Math.max(top, end - (hunk ? count : 0));
    const heading = { gap, text: hunk?.heading ?? "", lines, hides: bottom > top };
    const above = laidOut(all.slice(shown, top));
    shown = lines.findLast((line) => line.new)?.new ?? shown;
    return [...above, ...(hunk || heading.hides ? [heading] : []), ...laidOut([...all.slice(bottom, end), ...lines])];
  });
}
