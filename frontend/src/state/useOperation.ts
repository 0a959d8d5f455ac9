import { useEffect, useRef } from "react";
import { faultOf, HalfDoneError } from "../api/fault";
import { onNextMove } from "../api/moves";
import { reportIn, shownWorktree } from "./activity";
import { useTask } from "./useTask";

/** A task of a form that stays on show. Its failure ends when the repository moves on. */
export function useOperation(work: (signal: AbortSignal) => Promise<unknown>) {
  const latest = useRef<AbortSignal>(undefined);
  const task = useTask(run);
  const isShown = useRef(true);
  useEffect(() => {
    isShown.current = true;
    return () => {
      isShown.current = false;
    };
  }, []);

  async function run(signal: AbortSignal): Promise<void> {
    latest.current = signal;
    const worktree = shownWorktree();
    try {
      await work(signal);
    } catch (error) {
      // The steps that ran may have closed the form, as Continue closes the conflict view. So may the user.
      if (error instanceof HalfDoneError || !isShown.current) return reportIn(worktree, faultOf(error));
      await onNextMove(() => latest.current === signal && task.reset());
      throw error;
    }
  }
  return task;
}
