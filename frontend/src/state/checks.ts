import { useMemo } from "react";
import { create } from "zustand";
import { useSession } from "../api/call";
import { useStatus } from "../api/changes";
import { shareChoice } from "../api/choice";
import { isChanged } from "../api/diffLine";
import { onStepRun } from "../api/plans";
import { rememberPerWorktree } from "../api/stored";
import type { Change, Choice, DiffFile, DiffLine, Lines } from "../api/types";

/** A change is checked until the user unchecks it. Checking never touches the index. */
export interface Checks {
  unchecked: ReadonlySet<string>;
  /** The files that are checked in part. */
  lines: ReadonlyMap<string, Lines>;
  /** What is staged is committed, in place of what is checked. */
  staged: boolean;
  /** The commit that the changes were last seen on, if that is known. */
  head?: string;
}

const restore = ({ unchecked, lines = [], head }: Partial<Choice & Pick<Checks, "head">>): Checks => ({
  unchecked: new Set(unchecked),
  lines: new Map(lines.map((picked) => [picked.path, picked])),
  staged: false,
  head,
});
const choiceOf = ({ unchecked, lines, staged }: Checks): Choice => ({
  unchecked: [...unchecked],
  lines: [...lines.values()],
  staged,
});

export const useChecks = create<Checks>(() => restore({}));

rememberPerWorktree(useChecks, "checks", (checks) => ({ ...choiceOf(checks), head: checks.head }), restore);
useChecks.subscribe((checks) => useSession.getState().repository && shareChoice(choiceOf(checks)));

export function withFiles(ticks: Ticks, paths: string[], checked: boolean): Ticks {
  const unchecked = new Set(ticks.unchecked);
  const lines = new Map(ticks.lines);
  for (const path of paths) {
    lines.delete(path);
    if (checked) unchecked.delete(path);
    else unchecked.add(path);
  }
  return { unchecked, lines };
}

export const setChecked = (paths: string[], checked: boolean) =>
  useChecks.setState((now) => withFiles(now, paths, checked));

export const checkOf = ({ unchecked, lines }: Ticks, path: string) =>
  lines.has(path) ? "mixed" : !unchecked.has(path);

export const linesOf = (path: string, { versions = "" }: DiffFile, picked: DiffLine[]): Lines => ({
  path,
  versions,
  removed: picked.flatMap((line) => (line.new ? [] : (line.old ?? []))),
  added: picked.flatMap((line) => (line.old ? [] : (line.new ?? []))),
});

/** Which of the files of a list, and of their lines, are ticked. */
export type Ticks = Pick<Checks, "unchecked" | "lines">;

/** Returns the test of whether a changed line of a file is checked. */
export function checkedLines(checks: Ticks, path: string): (line: DiffLine) => boolean {
  const partial = checks.lines.get(path);
  if (!partial) return () => !checks.unchecked.has(path);
  const removed = new Set(partial.removed);
  const added = new Set(partial.added);
  return (line) => (line.new ? added.has(line.new) : removed.has(line.old ?? 0));
}

export function withLines(ticks: Ticks, path: string, diff: DiffFile, lines: DiffLine[], checked: boolean): Ticks {
  const wasChecked = checkedLines(ticks, path);
  const isSet = new Set(lines);
  const all = diff.hunks.flatMap((hunk) => hunk.lines.filter(isChanged));
  const picked = all.filter((line) => (isSet.has(line) ? checked : wasChecked(line)));
  const whole = withFiles(ticks, [path], picked.length > 0);
  if (picked.length === 0 || picked.length === all.length) return whole;
  return { ...whole, lines: new Map(whole.lines).set(path, linesOf(path, diff, picked)) };
}

export const setLinesChecked = (path: string, diff: DiffFile, lines: DiffLine[], checked: boolean) =>
  useChecks.setState((now) => withLines(now, path, diff, lines, checked));

/** A repository inside this one cannot be committed, nor can a path whose file holds another. */
export const isCheckable = (change: Change) => change.kind !== "nested" && !change.collidesWith;

export type Chosen = ReturnType<typeof useChosen>;

/** The changes of the next commit, and the fields of a request that name them. */
export function chosenOf({ unchecked, lines, staged }: Checks, changes: Change[] = []) {
  if (staged) return { changes: changes.filter((change) => change.staged), content: { staged } };
  const chosen = changes.filter((change) => isCheckable(change) && !unchecked.has(change.path));
  const paths = chosen.map((change) => change.path);
  return { changes: chosen, content: { paths, lines: paths.flatMap((path) => lines.get(path) ?? []) } };
}

export function useChosen() {
  const checks = useChecks();
  const changes = useStatus().data?.changes;
  return useMemo(() => chosenOf(checks, changes), [checks, changes]);
}

// What a commit left of a file was not checked, and stays so.
onStepRun(({ commit }) => {
  if (commit?.staged) useChecks.setState({ staged: false });
  if (commit?.inPart) setChecked(commit.inPart, false);
});
