import { create } from "zustand";
import { rememberPerWorktree } from "../api/stored";

/** Whether commits get a Signed-off-by line. A project asks for that of every one, so it stays as it is set. */
export const useSignOff = create<{ signOff: boolean }>(() => ({ signOff: false }));

rememberPerWorktree(
  useSignOff,
  "signOff",
  (state) => state,
  ({ signOff = false }) => ({ signOff }),
);
