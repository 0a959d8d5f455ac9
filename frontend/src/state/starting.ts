import { create } from "zustand";
import { rememberPerWorktree } from "../api/stored";

/** What the user last started in a new worktree. The set-up command is only ever their own typing. */
export const useStarting = create(() => ({ setUp: "", agent: "" }));

rememberPerWorktree(
  useStarting,
  "starting",
  (state) => state,
  ({ setUp = "", agent = "" }) => ({ setUp, agent }),
);
