import type { Comparison, Review, ReviewFile, Thread, Versions } from "../../api/types";
import { isNew, type Reviewing } from "../../state/reviewing";

const versionOf = ({ old, new: current }: ReviewFile) => `${old.id} ${current.mode} ${current.id}`;

/** The files that differ between two readings of one review. */
export function changedPaths(before: Review, after: Review) {
  const was = new Map(before.files.map((file) => [file.path, versionOf(file)]));
  const is = new Map(after.files.map((file) => [file.path, versionOf(file)]));
  return [...new Set([...was.keys(), ...is.keys()])].filter((path) => was.get(path) !== is.get(path));
}

export const isAnswered = ({ resolved, comments }: Thread) => !resolved && Boolean(comments.at(-1)?.agent);

type View = Pick<Reviewing, "since" | "angle">;

/** A part of the work has no viewed marks. */
export const showsSince = ({ since, angle }: View) => Boolean(since && !angle);

/** "Since I looked" keeps what has not been viewed, and the files where an agent has answered. */
export function listedFiles({ files, threads }: Review, view: View) {
  if (!showsSince(view)) return files;
  const answered = new Set(threads.filter(isAnswered).map(({ path }) => path));
  return files.filter((file) => isNew(file) || answered.has(file.path));
}

/** The two versions that the page compares. */
export function versionsOf(file: ReviewFile, view: View): Versions {
  const isSince = showsSince(view) || file.unchanged;
  return { old: (isSince && file.looked) || file.old, new: file.new };
}

/** A file that is listed only for its threads shows as plain text. */
export const isPlain = (file: ReviewFile) => Boolean(file.unchanged && !file.looked);

const nothing = { mode: "", id: "" };

/** What is read for a file's diff. */
export const comparisonOf = ({ worktree }: Review, file: ReviewFile, versions: Versions): Comparison => ({
  file,
  from: "",
  to: "",
  versions: isPlain(file) ? { old: nothing, new: file.new } : versions,
  worktree: worktree?.missing ? undefined : worktree?.path,
});

export function isOpen(file: ReviewFile, folds: Reviewing["folds"]) {
  const chosen = folds?.[file.path];
  return chosen?.version === file.new.id ? chosen.isOpen : isNew(file) && !file.generated;
}
