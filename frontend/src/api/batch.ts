import { useShallow } from "zustand/shallow";
import { Batch } from "../../wailsjs/go/app/Plans";
import { call, hasMovedOn } from "./call";
import { approve, decline, isWaiting, latestOf, remember, usePlans } from "./plans";
import type { Plan } from "./types";

// A batch is a plan that runs the steps of other plans, its members, in one worktree. They go on waiting until it runs.

/** What keeps a plan out of a batch, if anything. The backend has the last word. */
export function obstacleToBatch({ preview }: Plan) {
  if (preview.destructive) return "destructive";
  if (preview.conflicts.length > 0) return "conflicts";
  if (preview.setAside?.length) return "setsAside";
  if (preview.notes.some((note) => note.warning)) return "warns";
  return preview.runsAlone ? "runsAlone" : undefined;
}

/** The batches that are before the user, one for each worktree. */
export const useBatches = () =>
  usePlans(useShallow(({ byId, batches = [] }) => batches.flatMap((id) => byId[id] ?? [])));

/** The members that can be put in a fresh batch. */
export const useWaitingMembers = (batches: Plan[]) =>
  usePlans(
    useShallow((plans) =>
      batches
        .flatMap((batch) => batch.members ?? [])
        .flatMap(({ planId }) => latestOf(plans, planId) ?? [])
        .filter((member) => isWaiting(member) && !obstacleToBatch(member)),
    ),
  );

/** Puts other batches, or none, before the user. Declining the old ones leaves their members waiting. */
async function showBatches(batches: string[] | undefined) {
  const { byId, batches: old = [] } = usePlans.getState();
  usePlans.setState({ batches });
  const waiting = old.flatMap((id) => byId[id] ?? []).filter(isWaiting);
  await Promise.all(waiting.map(({ planId }) => decline(planId)));
}

export const closeBatches = () => showBatches(undefined);

/** Opens the dialog that approves these plans at once. */
export async function previewTogether(plans: Plan[], signal: AbortSignal) {
  const ids = plans.map((plan) => plan.planId);
  const batches = await call((c) => Batch(c, ids), signal);
  if (!hasMovedOn(signal)) await showBatches(batches.map((batch) => remember(batch).planId));
}

/** Goes on until one does not end exactly as previewed. It returns whether all did. */
export async function approveInTurn(batches: Plan[], signal: AbortSignal) {
  for (const { planId } of batches) {
    if (signal.aborted) return false;
    const { status, result } = await approve(planId, false, signal);
    if (status !== "completed" || result.deviation) return false;
  }
  return true;
}
