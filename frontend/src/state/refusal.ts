import { create } from "zustand";
import { onLeaveRepository } from "../api/call";
import { usePlans } from "../api/plans";

const shownFor = 6000;

/** Why the last key did nothing. The status bar says so for a moment. */
export const useRefusal = create<{ reason?: string }>(() => ({}));

let timer: ReturnType<typeof setTimeout> | undefined;

export function endRefusal() {
  clearTimeout(timer);
  useRefusal.setState({ reason: undefined });
}

export function refuse(reason: string) {
  clearTimeout(timer);
  timer = setTimeout(endRefusal, shownFor);
  useRefusal.setState({ reason });
}

onLeaveRepository(endRefusal);

// It stands where the outcome of an operation is shown, and must not hide a new one.
usePlans.subscribe((now, before) => {
  if (now.lastStarted !== before.lastStarted || now.lastRun !== before.lastRun) endRefusal();
});
