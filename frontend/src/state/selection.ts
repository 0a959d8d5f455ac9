import { t } from "i18next";
import { create } from "zustand";
import { readStatus, useStatus } from "../api/changes";
import { lastChangeOf, readCommit, readRange, rowOf, useCommit, useFilesBetween } from "../api/history";
import { usePlans } from "../api/plans";
import { rememberPerWorktree } from "../api/stored";
import type { Comparison, Preview } from "../api/types";
import type { ListSelection } from "../ui/listSelection";
import { only } from "../ui/listSelection";
import { attempt } from "./activity";
import { show } from "./layout";
import { useChangeRows } from "./moves";
import { useScope } from "./scope";

export interface Selection {
  /** Absent while the selection is among the uncommitted changes. */
  commit?: string;
  /** The commit to compare it with, if not its parent. */
  base?: string;
  /** Absent for the first file. A folder, which ends with a slash, stands for the first in it. */
  path?: string;
  /** The rows of History, while several are selected there. */
  commits?: ListSelection;
  /** The rows of the list that has `path`, while several are selected there. */
  files?: ListSelection;
  /** Set when it was made from outside the panes, which must then bring it into view. */
  revealed?: { row: number };
}

export const useSelection = create<Selection>(() => ({}));

export const select = (selection: Selection) => useSelection.setState(selection, true);

const ifSeveral = (rows: ListSelection) => (rows.keys.length > 1 ? rows : undefined);

export const selectChanges = (files: ListSelection) => select({ path: files.current, files: ifSeveral(files) });

/** Other files of the same commit or comparison. */
export const selectFiles = (files: ListSelection) =>
  useSelection.setState({ path: files.current, files: ifSeveral(files), revealed: undefined });

/** The selected rows of History. Both ends of a comparison are selected, however it was asked for. */
export function commitsOf({ commit, base, commits }: Selection): ListSelection | undefined {
  if (commits) return commits;
  if (!commit) return undefined;
  return base && base !== commit ? { ...only(commit), keys: [commit, base] } : only(commit);
}

rememberPerWorktree(
  useSelection,
  "selection",
  ({ commit, base, path }) => ({ commit, base, path }),
  (saved) => saved,
);

// A commit that has left History must not stay on show below it.
usePlans.subscribe(({ lastRun }, before) => {
  if (lastRun === before.lastRun || !lastRun?.preview.destructive) return;
  const isIn = (rows: Preview["before"]) => rows.some(({ commit }) => commit.id === useSelection.getState().commit);
  if (isIn(lastRun.preview.before) && !isIn(lastRun.preview.after)) select({});
});

/** The file that a selection stands for, and all those of its commit, comparison or uncommitted changes. */
export function useFileOf({ commit, base, path }: Selection) {
  const status = useStatus();
  const changes = useChangeRows();
  const details = useCommit(commit);
  const between = useFilesBetween(base, commit);

  function changesToShow(): { files?: Comparison["file"][]; from?: string; isLoading: boolean } {
    if (base) return { files: between.data, from: base, isLoading: between.isPending };
    if (commit)
      return { files: details.data?.files, from: details.data?.commit.parents[0], isLoading: details.isPending };
    return { files: changes, from: status.data?.head, isLoading: status.isPending };
  }

  const { files = [], from = "", isLoading } = changesToShow();
  const isIn = (changed: Comparison["file"]) => path?.endsWith("/") && changed.path.startsWith(path);
  const wasAt = (changed: Comparison["file"]) => path && changed.originalPath === path;
  const file = files.find((changed) => changed.path === path) ?? files.find(wasAt) ?? files.find(isIn) ?? files[0];
  const comparison: Comparison | undefined = file && { file, from, to: commit ?? "" };
  return { comparison, files, isLoading };
}

export const useSelectedFile = () => useFileOf(useSelection());

async function reveal(selection: Selection, signal: AbortSignal) {
  const row = selection.commit ? await rowOf(useScope.getState().scope, selection.commit, signal) : -1;
  select({ ...selection, revealed: { row } });
  show({ view: "work", searching: false });
}

export const revealCommit = (commit: string, path?: string) =>
  attempt(t("common.loading"), (signal) => reveal({ commit, path }, signal));

/** Takes any name of a commit. */
export const revealRef = (name: string) =>
  attempt(t("common.loading"), async (signal) => reveal({ commit: (await readCommit(name, signal)).id }, signal));

/** Shows a file's uncommitted change, or else its last one. */
export const revealFile = (path: string) =>
  attempt(t("common.loading"), async (signal) => {
    const isChanged = (await readStatus()).changes.some((change) => change.path === path);
    await reveal({ commit: isChanged ? undefined : await lastChangeOf(path, signal), path }, signal);
  });

/** Takes any two names of commits. */
export async function compare(from: string, to: string, signal: AbortSignal) {
  const base = await readCommit(from.trim(), signal);
  const commit = await readCommit(to.trim(), signal);
  await reveal({ base: base.id, commit: commit.id }, signal);
}

/** Takes "a..b" or "a...b". If b has nothing of its own, all that differs is shown. */
export async function compareRange(range: string, signal: AbortSignal) {
  let ends = await readRange(range, signal);
  if (ends.from === ends.to) ends = await readRange(range.replace("...", ".."), signal);
  await reveal({ base: ends.from, commit: ends.to }, signal);
}

/** What the Files view shows. With no commit, it follows HEAD. */
export const useBrowsing = create<{ commit?: string; path?: string }>(() => ({}));

rememberPerWorktree(
  useBrowsing,
  "browsing",
  ({ path }) => ({ path }),
  (saved) => saved,
);

export function browse(commit?: string, path?: string) {
  useBrowsing.setState({ commit, path });
  show({ view: "files" });
}
