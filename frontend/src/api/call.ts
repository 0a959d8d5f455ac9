import { create } from "zustand";
import { Cancel } from "../../wailsjs/go/app/Calls";
import type { app } from "../../wailsjs/go/models";
import type { Fault, Repository } from "./types";

interface Session {
  launched: boolean;
  /** Set once the first frame is on the screen. What can be slow to read waits for that. */
  isShown?: boolean;
  repository?: Repository;
  /** Why the repository on the command line, or the one that was open, is not. */
  launchError?: Fault;
}

export const useSession = create<Session>(() => ({ launched: false }));

/** Calls `reset` whenever the window moves to another repository. */
export function onLeaveRepository(reset: () => void) {
  useSession.subscribe((now, before) => {
    if (before.repository && now.repository !== before.repository) reset();
  });
}

// A reloaded page must not reuse the ids of calls that are still running.
const page = Date.now().toString(36);
let calls = 0;

const openRepositoryId = () => useSession.getState().repository?.id ?? "";

/** A job is the calls that share a signal. It belongs to the worktree that was open at the first of them. */
const startedIn = new WeakMap<AbortSignal, string>();

function repositoryOf(job?: AbortSignal) {
  const repository = (job && startedIn.get(job)) ?? openRepositoryId();
  if (job) startedIn.set(job, repository);
  return repository;
}

/** Whether the window has left the worktree that a job belongs to. The backend then refuses the job's calls. */
export const hasMovedOn = (job?: AbortSignal) => repositoryOf(job) !== openRepositoryId();

/** Calls the backend about the job's worktree, or the one in the folder given. Aborting the signal cancels the work there. */
export async function call<T>(
  send: (call: app.Call) => Promise<T>,
  signal?: AbortSignal,
  worktree?: string,
): Promise<T> {
  const id = `${page}-${++calls}`;
  const cancel = () => void Cancel(id);
  signal?.addEventListener("abort", cancel);
  try {
    return await send({ id, repository: repositoryOf(signal), worktree });
  } finally {
    signal?.removeEventListener("abort", cancel);
  }
}
