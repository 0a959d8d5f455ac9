import { useRef } from "react";
import { onNextMove } from "../api/moves";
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
      await onNextMove(() => latest.current === signal && task.reset());
      throw error;
    }
  }
  return task;
}
