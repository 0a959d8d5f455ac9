import { create } from "zustand";
import { onLeaveRepository, useSession } from "../api/call";
import { faultOf } from "../api/fault";
import { onNextMove } from "../api/moves";
import type { Fault } from "../api/types";

interface Job {
  worktree: string;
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

/** Failures in worktrees that the window had left, by path. Each is shown on the return there. */
const unseen = new Map<string, Fault>();

export const shownWorktree = () => useSession.getState().repository?.path ?? "";

/** The latest work under way in the worktree on show. */
export function useJob() {
  const worktree = useSession((session) => session.repository?.path ?? "");
  return useActivity(({ jobs }) => jobs.findLast((job) => job.worktree === worktree));
}

/** Shows a failure of work that began in a worktree, now or once that is on show again. */
export async function reportIn(worktree: string, fault: Fault) {
  if (worktree === shownWorktree() || !worktree) await report(fault);
  else unseen.set(worktree, fault);
}

useSession.subscribe(() => {
  const fault = unseen.get(shownWorktree());
  if (fault && unseen.delete(shownWorktree())) void report(fault);
});

/** Runs work that has no form of its own, such as a menu's. The shell shows its progress and its failure. */
export async function attempt(label: string, work: (signal: AbortSignal) => Promise<unknown>) {
  const controller = new AbortController();
  const worktree = shownWorktree();
  const job = { worktree, label, cancel: () => controller.abort() };
  useActivity.setState(({ jobs }) => ({ jobs: [...jobs, job], fault: undefined }));
  try {
    await work(controller.signal);
  } catch (error) {
    const fault = faultOf(error);
    // The user knows that they cancelled, but not what else went wrong on the way out.
    if (controller.signal.aborted && fault.code === "cancelled") return;
    // Work that was stopped by the leaving itself says so at once.
    await (fault.code === "repository_closed" ? report(fault) : reportIn(worktree, fault));
  } finally {
    useActivity.setState(({ jobs }) => ({ jobs: jobs.filter((other) => other !== job) }));
  }
}
