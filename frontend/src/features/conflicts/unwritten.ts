import { create } from "zustand";
import { onLeaveRepository } from "../../api/call";
import { rememberPerWorktree } from "../../api/stored";
import type { Draft } from "./drafts";

/** Edits to a conflict's result that are not yet in its file. */
export interface Unwritten {
  /** Names the bytes and the encoding that they were made from. */
  of: string;
  /** The attempt at the merge that they belong to. An older record has none. */
  attempt?: string;
  /** The one in the tokens that they hold. */
  nonce: string;
  /** The editor's own record of them, as JSON. */
  changes: string;
}

/** By path. They outlast a restart. */
export const useUnwritten = create<Partial<Record<string, Unwritten>>>(() => ({}));

rememberPerWorktree(
  useUnwritten,
  "conflicts",
  (edits) => edits,
  (saved) => saved,
);

/** The same edits as the editor holds them, by path, so that looking at another file or view loses no undo step. */
export const drafts = new Map<string, Draft>();
onLeaveRepository(() => drafts.clear());

export function forgetDraft(path: string) {
  drafts.delete(path);
  useUnwritten.setState({ [path]: undefined });
}

/** Edits end with their conflict. This drops those of every file but the ones that are still in conflict. */
export function forgetUnwritten(inConflict: string[] = []) {
  const stays = new Set(inConflict);
  for (const path of drafts.keys()) {
    if (!stays.has(path)) drafts.delete(path);
  }
  const kept = Object.entries(useUnwritten.getState()).filter(([path]) => stays.has(path));
  useUnwritten.setState(Object.fromEntries(kept), true);
}
