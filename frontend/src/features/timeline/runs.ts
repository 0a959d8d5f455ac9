import type { Moment } from "../../api/types";
import { secondsOf } from "../../locales/time";

/** One row: a point, or the newest of a run of edits or of an agent's turn. */
export interface Row {
  moment: Moment;
  /** All that it stands for, the newest first. */
  run: Moment[];
  /** Set for a point that is shown because its run is unfolded. */
  isInside?: boolean;
}

const longestPause = 30 * 60;

const isPlain = ({ automatic, pinned, edits }: Moment) => automatic && !pinned && Boolean(edits);

/** Such a point has only staging, or a ref that came or went with no loss. The next one has that too. */
const saysNothing = (moment: Moment) =>
  isPlain(moment) && moment.edits?.count === 0 && !moment.edits.move && !moment.edits.caughtUp;

const isEdit = (moment: Moment) => isPlain(moment) && !moment.edits?.move && !moment.agent;

const turnOf = (moment: Moment) => isPlain(moment) && moment.agent?.turn && `${moment.worktree} ${moment.agent.turn}`;

export const isTurn = (row: Row) => !row.isInside && Boolean(turnOf(row.moment));

/** A run is known by its oldest point, which stays as newer ones join it. */
export const keyOf = ({ run }: Row) => run.at(-1)?.id ?? "";

/** The last row inside a run has the point that the run itself is known by. */
export const rowKeyOf = (row: Row) => (row.isInside ? `inside ${row.moment.id}` : keyOf(row));

export const canUnfold = (row: Row) => row.run.length > 1 || isTurn(row);

/**
 * Folds each turn, whatever lies between its points. It folds a person's edits in one worktree until something else
 * happens there, or they pause.
 */
export function rowsOf(moments: Moment[], unfolded: ReadonlySet<string>): Row[] {
  const rows: Row[] = [];
  const runs = new Map<string, Moment[]>();
  const turns = new Map<string, Moment[]>();
  for (const moment of moments.filter((each) => !saysNothing(each))) {
    const turn = turnOf(moment);
    let run = turn ? turns.get(turn) : runContinuedBy(moment, runs.get(moment.worktree));
    if (run) {
      run.push(moment);
    } else {
      run = [moment];
      rows.push({ moment, run });
    }
    if (turn) turns.set(turn, run);
    runs.set(moment.worktree, run);
  }
  return rows.flatMap((row) => [row, ...(unfolded.has(keyOf(row)) ? insideOf(row) : [])]);
}

function runContinuedBy(moment: Moment, run?: Moment[]) {
  const last = run?.at(-1);
  const goesOn = last && isEdit(last) && isEdit(moment) && secondsOf(last.time) - secondsOf(moment.time) < longestPause;
  return goesOn ? run : undefined;
}

const insideOf = (row: Row): Row[] =>
  canUnfold(row) ? row.run.map((moment) => ({ moment, run: [moment], isInside: true })) : [];

/** Each point names only its first few files, so this is at least how many a run changed. */
export function editedIn(run: Moment[]) {
  const paths = [...new Set(run.flatMap(({ edits }) => edits?.paths ?? []))];
  return { paths, count: run.reduce((most, { edits }) => Math.max(most, edits?.count ?? 0), paths.length) };
}
