import { useQuery } from "@tanstack/react-query";
import { create } from "zustand";
import { useShallow } from "zustand/shallow";
import {
  Approve,
  Decline,
  Diff,
  IsUndone,
  List,
  NextUndo,
  Perform,
  Preview,
  Propose,
  Refresh,
} from "../../wailsjs/go/app/Plans";
import { EventsOn } from "../../wailsjs/runtime/runtime";
import { call, hasMovedOn, onLeaveRepository, useSession } from "./call";
import { changeOf } from "./changes";
import { FaultError, HalfDoneError } from "./fault";
import { withoutOldPlans } from "./kept";
import { isHalfDone, stepsRun } from "./steps";
import { clearProgress } from "./sync";
import type { Comparison, Edits, Plan, Preview as PlanPreview, Request } from "./types";

interface Plans {
  byId: Record<string, Plan>;
  /** The plan that the approval dialog shows. */
  reviewing?: string;
  /** The batches that their dialog shows. */
  batches?: string[];
  /** The id of the latest to have started, in any worktree, until a stop of its own is ended from outside. */
  lastStarted?: string;
  /** The latest to have completed or stopped in the open worktree, or to have failed there after some of its steps. */
  lastRun?: Plan;
  /** The latest to have run, in any worktree, if it did not end as its preview showed. */
  deviated?: Plan;
}

const none: Plans = { byId: {} };

export const usePlans = create<Plans>(() => none);

/** The plans that were running when the window left their repository. */
const leftRunning = new Set<string>();

onLeaveRepository(() => {
  for (const plan of Object.values(usePlans.getState().byId))
    if (plan.status === "running") leftRunning.add(plan.planId);
  usePlans.setState(none, true);
});

/** What a plan's new status changes, besides the plan itself. */
function progressOf(plan: Plan, known: Plan | undefined, { lastStarted }: Plans): Partial<Plans> {
  // What a member does, its batch has done.
  if (plan.batchId) return {};
  // Every step of a stopped operation is completed when that ends, and none of them has run again.
  if (known && hasRun(known)) {
    const isSettled = plan.status !== known.status;
    return isSettled && plan.planId === lastStarted ? { lastStarted: undefined } : {};
  }
  const progress: Partial<Plans> = {};
  if (hasStarted(plan) && !(known && hasStarted(known))) progress.lastStarted = plan.planId;
  if (hasRun(plan)) progress.deviated = plan.result.deviation && plan;
  const hasRunSteps = Boolean(plan.result.stepsRun) && !known?.result.stepsRun;
  if ((hasRun(plan) || hasRunSteps) && isHere(plan)) progress.lastRun = plan;
  return progress;
}

/** Results and events race, so the higher revision wins. */
export function remember(plan: Plan): Plan {
  const plans = usePlans.getState();
  const known = plans.byId[plan.planId];
  if (known && known.revision >= plan.revision) return known;
  const byId = withoutOldPlans({ ...plans.byId, [plan.planId]: plan });
  usePlans.setState({ byId, ...progressOf(plan, known, plans) });
  if (known?.status === "running") clearProgress();
  return plan;
}

EventsOn("plan", remember);

/** Catches up with plans that were proposed, or have ended, while the page was not listening. */
export async function loadPlans() {
  const plans = await call(List);
  for (const plan of plans) if (isHere(plan) && leftRunning.delete(plan.planId)) remember(plan);
  const listed = Object.fromEntries(plans.map((plan) => [plan.planId, plan]));
  usePlans.setState(({ byId }) => ({ byId: { ...listed, ...byId } }));
}

/** Returns a plan as it stands, or the newest preview that has replaced it. */
export function latestOf({ byId }: Plans, id = "") {
  let plan = byId[id];
  for (let next = plan; next; next = byId[next.replacedBy ?? ""]) plan = next;
  return plan;
}

export const usePlan = (id: string | undefined) => usePlans((plans) => latestOf(plans, id));

/** The plans that agents have put before the user, the oldest first. */
export const useProposals = () =>
  usePlans(
    useShallow(({ byId }) =>
      Object.values(byId)
        .filter((plan) => plan.origin !== "user" && plan.wasShown && !plan.replacedBy && !plan.members)
        .sort((a, b) => Date.parse(a.expiresAt) - Date.parse(b.expiresAt)),
    ),
  );

export const useIsReviewing = () => usePlans(({ reviewing, batches }) => Boolean(reviewing ?? batches));

export const review = (id: string | undefined) => usePlans.setState({ reviewing: id });

/** Opens the approval dialog, unless the window has gone to another repository since the job began. */
function reviewFor(job: AbortSignal | undefined, plan: Plan) {
  if (!hasMovedOn(job)) review(remember(plan).planId);
}

/** Opens the approval dialog for one of the user's own operations. */
export async function propose(request: Request, signal?: AbortSignal, worktree?: string) {
  const plan = await call((c) => Propose(c, request), signal, worktree);
  reviewFor(signal, plan);
  return plan;
}

/** Calls `followUp` once a plan, or a fresh preview of it, has run. That may be long after the click, or never. */
export function afterRun({ planId }: Plan, followUp: (plan: Plan) => void) {
  const stopWatching = usePlans.subscribe((plans) => {
    const plan = latestOf(plans, planId);
    if (!plan || plan.status === "declined" || hasRun(plan)) stopWatching();
    if (plan && hasRun(plan)) followUp(plan);
  });
}

/** Calls `listener` with each step that has run in the open worktree, whoever proposed it. */
export function onStepRun(listener: (step: PlanPreview, plan: Plan) => void) {
  usePlans.subscribe(({ lastRun }, before) => {
    if (!lastRun || lastRun === before.lastRun) return;
    for (const step of stepsRun(lastRun)) listener(step, lastRun);
  });
}

/** Runs a harmless operation at once, and opens the approval dialog for any other. It throws if the run fails. */
export async function perform(request: Request, signal?: AbortSignal) {
  const answer = await call((c) => Perform(c, request), signal);
  const plan = hasMovedOn(signal) ? answer : remember(answer);
  const { error } = plan.result;
  if (error) throw isHalfDone(plan) ? new HalfDoneError(error) : new FaultError(error);
  if (!hasRun(plan)) reviewFor(signal, plan);
  return plan;
}

export async function approve(id: string, acknowledged: boolean, signal?: AbortSignal) {
  return remember(await call((c) => Approve(c, id, acknowledged), signal));
}

export async function decline(id: string, note = "") {
  remember(await call((c) => Decline(c, id, note)));
}

/** Replaces a plan with a fresh preview of its request, with the user's edits. */
export async function previewAgain({ planId }: Plan, signal?: AbortSignal, edits: Edits = {}) {
  reviewFor(signal, await call((c) => Refresh(c, planId, edits), signal));
}

export const hasRun = (plan: Plan) => plan.status === "completed" || plan.status === "needs_attention";

export const hasStarted = (plan: Plan) => plan.status === "running" || Boolean(plan.result.recoveryPointId);

export const dismissDeviation = () => usePlans.setState({ deviated: undefined });

export const isRunningHere = ({ byId }: Plans) =>
  Object.values(byId).some((plan) => plan.status === "running" && isHere(plan));

export const isHere = (plan: Plan) => plan.worktree === useSession.getState().repository?.path;

export const isWaiting = (plan: Plan) => plan.status === "awaiting_approval";
export const isOutdated = (plan: Plan) => plan.status === "stale" || plan.status === "expired";

/** The title of what the Undo button would take back. */
export const useNextUndo = () =>
  useQuery({ queryKey: ["refs", "undo"], queryFn: async ({ signal }) => (await call(NextUndo, signal)) ?? null });

/** Whether what a plan did has been taken back since, here or in a terminal. */
export const useIsUndone = ({ planId, result }: Plan) =>
  useQuery({
    queryKey: ["refs", "undone", planId],
    queryFn: ({ signal }) => call((c) => IsUndone(c, planId), signal),
    enabled: Boolean(result.recoveryPointId),
  }).data ?? false;

/** What a request would do as things stand. It makes no plan. */
export const usePreview = (request: Request, worktree?: string) =>
  useQuery({
    queryKey: ["files", "preview", request, worktree],
    queryFn: ({ signal }) => call((c) => Preview(c, request), signal, worktree),
    gcTime: 0,
  });

export const readPreview = (request: Request, signal: AbortSignal) => call((c) => Preview(c, request), signal);

/** A preview, with what it takes to compute it again. */
export type Previewed = Pick<Plan, "origin" | "request" | "preview"> & { worktree?: string };

export const usePreviewDiff = ({ origin, request, preview, worktree }: Previewed, file: Comparison["file"]) =>
  useQuery({
    queryKey: ["objects", "previewed", preview.fingerprint, file.path],
    queryFn: ({ signal }) =>
      call((c) => Diff(c, origin, request, preview.fingerprint, changeOf(file)), signal, worktree),
    structuralSharing: false,
    gcTime: 5000,
  });
