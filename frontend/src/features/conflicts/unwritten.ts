import { create } from "zustand";
import { rememberPerWorktree } from "../../api/stored";

/** Edits to a conflict's result that are not yet in its file. */
export interface Unwritten {
  /** Names the bytes and the encoding that they were made from. */
  of: string;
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

export const forgetUnwritten = () => useUnwritten.setState({}, true);
