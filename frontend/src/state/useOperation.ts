import { useRef } from "react";
import { faultOf, HalfDoneError } from "../api/fault";
import { onNextMove } from "../api/moves";
import { report } from "./activity";
import { useTask } from "./useTask";

/** A task of a form that stays on show. Its failure ends when the repository moves on. */
export function useOperation(work: (signal: AbortSignal) => Promise<unknown>) {
  const latest = useRef<AbortSignal>(undefined);
  const task = useTask(run);

  async function run(signal: AbortSignal): Promise<void> {
    latest.current = signal;
    try {
      await work(signal);
    } catch (error) {
      // The steps that ran may have closed the form, as Continue closes the conflict view.
      if (error instanceof HalfDoneError) return report(faultOf(error));
      await onNextMove(() => latest.current === signal && task.reset());
      throw error;
    }
  }
  return task;
}
