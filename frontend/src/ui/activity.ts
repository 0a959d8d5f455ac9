import { create } from "zustand";
import { faultOf } from "../api/fault";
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

/** Runs work that has no form of its own, such as a menu's. The shell shows its progress and its failure. */
export async function attempt(label: string, work: (signal: AbortSignal) => Promise<unknown>) {
  const controller = new AbortController();
  const job = { label, cancel: () => controller.abort() };
  useActivity.setState(({ jobs }) => ({ jobs: [...jobs, job], fault: undefined }));
  try {
    await work(controller.signal);
  } catch (error) {
    if (!controller.signal.aborted) useActivity.setState({ fault: faultOf(error) });
  } finally {
    useActivity.setState(({ jobs }) => ({ jobs: jobs.filter((other) => other !== job) }));
  }
}
