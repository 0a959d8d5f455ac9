import { useMemo } from "react";
import { useMoves, useStatus } from "../api/changes";
import type { Change } from "../api/types";
import { checkOf, type Ticks, useChecks } from "./checks";

/**
 * A file that was moved with mv is one row, which stands for a deletion and an untracked file.
 * They stay apart unless they are checked alike, so that a row's box is always true of both.
 */
export function joinMoves(changes: Change[], moves: ReadonlyMap<string, string>, ticks: Ticks): Change[] {
  if (moves.size === 0) return changes;
  const gone = new Set(changes.filter(({ kind, staged }) => kind === "deleted" && !staged).map(({ path }) => path));
  const joined = new Set<string>();
  const rows = changes.map((change) => {
    const originalPath = moves.get(change.path) ?? "";
    const check = checkOf(ticks, change.path);
    const isAlike = check !== "mixed" && check === checkOf(ticks, originalPath);
    if (change.kind !== "untracked" || !gone.has(originalPath) || !isAlike) return change;
    joined.add(originalPath);
    return { ...change, originalPath };
  });
  return rows.filter(({ path }) => !joined.has(path));
}

/** The changes that some rows stand for. */
export const splitMoves = (rows: Change[]): Change[] =>
  rows.flatMap(({ originalPath, ...row }) =>
    row.kind === "untracked" && originalPath
      ? [row, { path: originalPath, kind: "deleted", staged: false, unstaged: true }]
      : { ...row, originalPath },
  );

/** The rows of Changes. */
export function useChangeRows() {
  const changes = useStatus().data?.changes;
  const moves = useMoves();
  const checks = useChecks();
  return useMemo(() => changes && joinMoves(changes, moves, checks), [changes, moves, checks]);
}
