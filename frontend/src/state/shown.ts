import { create } from "zustand";
import { useSession } from "../api/call";
import { prefetchCommit } from "../api/history";
import { type Selection, useSelection } from "./selection";
import { prefetchStoredDiff } from "./storedDiff";

/** The most milliseconds for which the last commit stays on show while the next is read. */
const patience = 120;

/** The selection as its details and diff show it: a moment late, so that they never blank between two commits. */
export const useShown = create<Selection>(() => ({}));

const catchUp = () => useShown.setState(useSelection.getState(), true);

async function readAhead(id: string, path?: string) {
  const details = await prefetchCommit(id);
  const file = details?.files.find((changed) => changed.path === path) ?? details?.files[0];
  if (file) await prefetchStoredDiff({ file, from: details?.commit.parents[0] ?? "", to: id });
}

useSelection.subscribe(async (selection) => {
  const { commit, base, path } = selection;
  if (commit && !base && commit !== useShown.getState().commit) {
    await Promise.race([readAhead(commit, path), new Promise((resolve) => setTimeout(resolve, patience))]);
  }
  if (selection === useSelection.getState()) catchUp();
});

// The last commit means nothing in another repository.
useSession.subscribe((now, before) => now.repository !== before.repository && catchUp());
