import type { Moment } from "../../api/types";
import { secondsOf } from "../../locales/time";

/** One row: a point, or the newest of a run of edits. */
export interface Row {
  moment: Moment;
  /** All that it stands for, the newest first. */
  run: Moment[];
  /** Set for a point that is shown because its run is unfolded. */
  isInside?: boolean;
}

const longestPause = 30 * 60;

const isEdit = ({ automatic, pinned, edits }: Moment) => automatic && !pinned && Boolean(edits) && !edits?.move;

/** A run is known by its oldest point, which stays as newer ones join it. */
export const keyOf = ({ run }: Row) => run.at(-1)?.id ?? "";

/** Folds each worktree's edits until something else happens there, or they pause. */
export function rowsOf(moments: Moment[], unfolded: ReadonlySet<string>): Row[] {
  const rows: Row[] = [];
  const runs = new Map<string, Moment[]>();
  for (const moment of moments) {
    const run = runs.get(moment.worktree);
    const last = run?.at(-1);
    if (run && last && isEdit(last) && isEdit(moment) && secondsOf(last.time) - secondsOf(moment.time) < longestPause) {
      run.push(moment);
    } else {
      const row = { moment, run: [moment] };
      rows.push(row);
      runs.set(moment.worktree, row.run);
    }
  }
  return rows.flatMap((row) => [
    row,
    ...(unfolded.has(keyOf(row)) ? row.run.slice(1).map((moment) => ({ moment, run: [moment], isInside: true })) : []),
  ]);
}

/** Each point names only its first few files, so this is at least how many a run changed. */
export function editedIn(run: Moment[]) {
  const paths = [...new Set(run.flatMap(({ edits }) => edits?.paths ?? []))];
  return { paths, count: run.reduce((most, { edits }) => Math.max(most, edits?.count ?? 0), paths.length) };
}
