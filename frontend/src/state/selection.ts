import { t } from "i18next";
import { create } from "zustand";
import { readStatus, useStatus } from "../api/changes";
import { lastChangeOf, readCommit, rowOf, useCommit, useFilesBetween } from "../api/history";
import { usePlans } from "../api/plans";
import { rememberPerWorktree } from "../api/stored";
import type { Comparison, Preview } from "../api/types";
import { attempt } from "./activity";
import { show, useLayout } from "./layout";

export interface Selection {
  /** Absent while the selection is among the uncommitted changes. */
  commit?: string;
  /** The commit to compare it with, if not its parent. */
  base?: string;
  /** Absent for the first file. */
  path?: string;
  /** Set when it was made from outside the panes, which must then bring it into view. */
  revealed?: { row: number };
}

export const useSelection = create<Selection>(() => ({}));

export const select = (selection: Selection) => useSelection.setState(selection, true);

/** Another file of the same commit or comparison. */
export const selectFile = (path?: string) => useSelection.setState({ path, revealed: undefined });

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

/** The file that a selection stands for. */
export function useFileOf({ commit, base, path }: Selection): { comparison?: Comparison; isLoading: boolean } {
  const status = useStatus();
  const details = useCommit(commit);
  const between = useFilesBetween(base, commit);
  const files: Comparison["file"][] = (base ? between.data : commit ? details.data?.files : status.data?.changes) ?? [];
  const file = files.find((changed) => changed.path === path) ?? files[0];
  const from = base ?? (commit ? details.data?.commit.parents[0] : status.data?.head) ?? "";
  return {
    comparison: file && { file, from, to: commit ?? "" },
    isLoading: (base ? between : commit ? details : status).isPending,
  };
}

export const useSelectedFile = () => useFileOf(useSelection());

async function reveal(selection: Selection, signal: AbortSignal) {
  const row = selection.commit ? await rowOf(useLayout.getState().onlyHead, selection.commit, signal) : -1;
  select({ ...selection, revealed: { row } });
  show({ view: "work", searching: false });
}

export const revealCommit = (commit: string, path?: string) =>
  attempt(t("common.loading"), (signal) => reveal({ commit, path }, signal));

/** Shows a file's uncommitted change, or else its last one. */
export const revealFile = (path: string) =>
  attempt(t("common.loading"), async (signal) => {
    const isChanged = (await readStatus()).changes.some((change) => change.path === path);
    await reveal({ commit: isChanged ? undefined : await lastChangeOf(path, signal), path }, signal);
  });

/** Takes any two names of commits. */
export async function compare(from: string, to: string, signal: AbortSignal) {
  const [base, commit] = [await readCommit(from.trim(), signal), await readCommit(to.trim(), signal)];
  await reveal({ base: base.id, commit: commit.id }, signal);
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
