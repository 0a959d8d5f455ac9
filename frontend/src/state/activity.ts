import { create } from "zustand";
import { onLeaveRepository } from "../api/call";
import { faultOf } from "../api/fault";
import { onNextMove } from "../api/moves";
import type { Fault } from "../api/types";

interface Job {
  label: string;
  cancel: () => void;
}

interface Activity {
  jobs: Job[];
  fault?: Fault;
}

export const useActivity = create<Activity>(() => ({ jobs: [] }));

export const dismissFault = () => useActivity.setState({ fault: undefined });

onLeaveRepository(dismissFault);

/** Shows a failure that has been known for a while, or that did not stop the work. */
export const showFault = (fault: Fault) => useActivity.setState({ fault });

/** Shows a failure until the repository moves on. */
export async function report(fault: Fault) {
  await onNextMove(() => useActivity.getState().fault === fault && dismissFault());
  showFault(fault);
}

/** Runs work that has no form of its own, such as a menu's. The shell shows its progress and its failure. */
export async function attempt(label: string, work: (signal: AbortSignal) => Promise<unknown>) {
  const controller = new AbortController();
  const job = { label, cancel: () => controller.abort() };
  useActivity.setState(({ jobs }) => ({ jobs: [...jobs, job], fault: undefined }));
  try {
    await work(controller.signal);
  } catch (error) {
    const fault = faultOf(error);
    // The user knows that they cancelled, but not what else went wrong on the way out.
    if (!controller.signal.aborted || fault.code !== "cancelled") await report(fault);
  } finally {
    useActivity.setState(({ jobs }) => ({ jobs: jobs.filter((other) => other !== job) }));
  }
}
