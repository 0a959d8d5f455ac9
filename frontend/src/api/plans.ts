import { useQuery } from "@tanstack/react-query";
import { create } from "zustand";
import { Approve, Decline, NextUndo, Perform, Propose, Refresh } from "../../wailsjs/go/app/Plans";
import { EventsOn } from "../../wailsjs/runtime/runtime";
import { call, onLeaveRepository } from "./call";
import { FaultError } from "./fault";
import type { Plan, Request } from "./types";

interface Plans {
  byId: Record<string, Plan>;
  /** Leads from a stale or expired plan to its fresh preview. */
  successors: Record<string, string>;
  /** The plan that the approval dialog shows. */
  reviewing?: string;
  lastCompleted?: Plan;
}

const none: Plans = { byId: {}, successors: {} };

export const usePlans = create<Plans>(() => none);

onLeaveRepository(() => usePlans.setState(none, true));

/** Results and events race, so the higher revision wins. */
function remember(plan: Plan): Plan {
  const { byId, lastCompleted } = usePlans.getState();
  const known = byId[plan.planId];
  if (known && known.revision >= plan.revision) return known;
  usePlans.setState({
    byId: { ...byId, [plan.planId]: plan },
    lastCompleted: plan.status === "completed" ? plan : lastCompleted,
  });
  return plan;
}

EventsOn("plan", remember);

/** Returns a plan as it stands, or the newest preview that has replaced it. */
export function usePlan(id: string | undefined) {
  return usePlans(({ byId, successors }) => {
    let newest = id;
    for (let next = newest; next; next = successors[next]) newest = next;
    return newest ? byId[newest] : undefined;
  });
}

export const review = (id: string | undefined) => usePlans.setState({ reviewing: id });

/** Opens the approval dialog for one of the user's own operations. */
export async function propose(request: Request, signal?: AbortSignal) {
  review(remember(await call((c) => Propose(c, request), signal)).planId);
}

/** Runs a harmless operation at once, and opens the approval dialog for any other. It throws if the run fails. */
export async function perform(request: Request, signal?: AbortSignal) {
  const plan = remember(await call((c) => Perform(c, request), signal));
  if (plan.result.error) throw new FaultError(plan.result.error);
  if (plan.status !== "completed") review(plan.planId);
  return plan;
}

export async function approve(id: string, acknowledged: boolean, signal?: AbortSignal) {
  return remember(await call((c) => Approve(c, id, acknowledged), signal));
}

export async function decline(id: string) {
  remember(await call((c) => Decline(c, id)));
}

export async function previewAgain(id: string, signal?: AbortSignal) {
  const fresh = remember(await call((c) => Refresh(c, id), signal));
  usePlans.setState(({ successors }) => ({ successors: { ...successors, [id]: fresh.planId } }));
  review(fresh.planId);
}

export const isWaiting = (plan: Plan) => plan.status === "awaiting_approval";
export const isOutdated = (plan: Plan) => plan.status === "stale" || plan.status === "expired";

/** The title of what the Undo button would take back. */
export const useNextUndo = () =>
  useQuery({ queryKey: ["refs", "undo"], queryFn: async ({ signal }) => (await call(NextUndo, signal)) ?? null });
