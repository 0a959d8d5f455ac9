import { t } from "i18next";
import { create } from "zustand";
import { onLeaveRepository } from "../api/call";
import { readStatus, useStatus } from "../api/changes";
import { lastChangeOf, rowOf, useCommit } from "../api/history";
import type { Comparison } from "../api/types";
import { attempt } from "./activity";

interface Selection {
  /** Absent while the selection is among the uncommitted changes. */
  commit?: string;
  /** Absent for the first file. */
  path?: string;
  /** Set when it was made from outside the panes, which must then bring it into view. */
  revealed?: { row: number };
}

export const useSelection = create<Selection>(() => ({}));

export const select = (selection: Selection) => useSelection.setState(selection, true);

onLeaveRepository(() => select({}));

/** The file that the Diff pane shows. */
export function useSelectedFile(): { comparison?: Comparison; isLoading: boolean } {
  const { commit, path } = useSelection();
  const status = useStatus();
  const details = useCommit(commit);
  const files: Comparison["file"][] = (commit ? details.data?.files : status.data?.changes) ?? [];
  const file = files.find((changed) => changed.path === path) ?? files[0];
  const from = (commit ? details.data?.commit.parents[0] : status.data?.head) ?? "";
  return { comparison: file && { file, from, to: commit ?? "" }, isLoading: (commit ? details : status).isPending };
}

export const revealCommit = (commit: string, path?: string) =>
  attempt(t("common.loading"), async (signal) =>
    select({ commit, path, revealed: { row: await rowOf(commit, signal) } }),
  );

/** Shows a file's uncommitted change, or else its last one. */
export const revealFile = (path: string) =>
  attempt(t("common.loading"), async (signal) => {
    if ((await readStatus()).changes.some((change) => change.path === path)) select({ path, revealed: { row: -1 } });
    else await revealCommit(await lastChangeOf(path, signal), path);
  });
