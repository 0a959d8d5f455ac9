import type { ReactNode } from "react";
import type { DiffLine } from "../../api/types";
import styles from "./DiffView.module.css";
import { cellsOf, type Row } from "./rows";

/** Something that stands below a line, such as a comment. It names the line by its number on one side. */
export interface Note {
  key: string;
  old?: number;
  new?: number;
  /** `isInPlace` is false if its line is not shown, and it stands above the diff. */
  render: (isInPlace: boolean) => ReactNode;
}

/** What can be done with the lines of a diff that is being reviewed. */
export interface Commenting {
  notes: Note[];
  /** `extend` is set if the lines are to join those that were chosen before. */
  onComment: (lines: DiffLine[], extend: boolean) => void;
  /** Stands at the end of a hunk's heading. */
  renderActions?: (hunk: DiffLine[]) => ReactNode;
}

/** Finds the row of each note. Those that have none are loose. */
export function placeNotes(rows: Row[], notes: Note[]) {
  const byRow = new Map<number, Note[]>();
  const loose: Note[] = [];
  for (const note of notes) {
    const isItsLine = (line?: DiffLine) => (note.new ? line?.new === note.new : line?.old === note.old);
    const index = note.new || note.old ? rows.findIndex((row) => cellsOf(row).some(isItsLine)) : -1;
    if (index < 0) loose.push(note);
    else byRow.set(index, [...(byRow.get(index) ?? []), note]);
  }
  return { byRow, loose };
}

export function Notes({ notes, isInPlace = false }: { notes?: Note[]; isInPlace?: boolean }) {
  if (!notes?.length) return null;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only keeps the diff's menu and copying from its own text
    <div
      className={styles.notes}
      onContextMenu={(event) => event.stopPropagation()}
      onCopy={(event) => event.stopPropagation()}
    >
      {notes.map((note) => (
        <div key={note.key}>{note.render(isInPlace)}</div>
      ))}
    </div>
  );
}
