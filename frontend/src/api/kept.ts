import type { LoggedCommand, Moment, Plan, Points } from "./types";

// As many as the backend keeps.
const maxEnded = 200;
const maxLogged = 500;

const unfinished = ["preview", "awaiting_approval", "running", "needs_attention"];

/** Forgets the oldest plans that have ended. The assistant's stay, since its conversation shows them. */
export function withoutOldPlans(byId: Record<string, Plan>) {
  const ended = Object.values(byId).filter((plan) => plan.origin !== "assistant" && !unfinished.includes(plan.status));
  const kept = { ...byId };
  for (const { planId } of ended.slice(0, -maxEnded)) delete kept[planId];
  return kept;
}

/** With nothing to add it returns the same log, so that nothing is drawn again. */
export const withCommands = (log: LoggedCommand[], added: LoggedCommand[]) =>
  added.length === 0 ? log : [...log, ...added].slice(-maxLogged);

/** An answer has either all the moments, or those that are newer than the known ones. */
export const withOlderMoments = (points: Points, known: Moment[]): Points => ({
  ...points,
  moments: [...points.moments, ...known].slice(0, points.edition.count),
});
