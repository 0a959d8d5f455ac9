import { create } from "zustand";
import { Cancel } from "../../wailsjs/go/app/Calls";
import type { app } from "../../wailsjs/go/models";
import type { Fault, Repository } from "./types";

interface Session {
  launched: boolean;
  repository?: Repository;
  /** Why the repository on the command line is not open. */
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

/** Calls the backend about the open worktree, or the one in the folder given. Aborting the signal cancels the work there. */
export async function call<T>(
  send: (call: app.Call) => Promise<T>,
  signal?: AbortSignal,
  worktree?: string,
): Promise<T> {
  const id = `${page}-${++calls}`;
  const cancel = () => void Cancel(id);
  signal?.addEventListener("abort", cancel);
  try {
    return await send({ id, repository: useSession.getState().repository?.id ?? "", worktree });
  } finally {
    signal?.removeEventListener("abort", cancel);
  }
}
