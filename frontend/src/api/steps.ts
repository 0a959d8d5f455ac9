import type { Plan, Preview } from "./types";

/** The steps that were asked for. One action is one step, however it is carried out. */
export const askedSteps = (preview: Preview) => (preview.steps && !preview.isComposed ? preview.steps : [preview]);

/** The operations that run, in order. One that has no steps is its own. */
export const innermostSteps = (preview: Preview): Preview[] => preview.steps?.flatMap(innermostSteps) ?? [preview];

/** Leaves out the steps that failed, or that wait behind a stop. */
export const stepsRun = ({ preview, result }: Plan) => innermostSteps(preview).slice(0, result.stepsRun ?? 0);

/** Whether a step has failed, or was cancelled, after earlier ones had run. */
export const isHalfDone = ({ result }: Plan) => Boolean(result.error && result.stepsRun);

/** Whether all of one of a plan's steps has run. */
export function hasStepRun(plan: Plan, step: Preview) {
  const run = stepsRun(plan);
  return innermostSteps(step).every((inner) => run.includes(inner));
}

/** The step that each of a preview's messages belongs to. */
export function stepsWithMessages(preview: Preview): Preview[] {
  if (!preview.messages) return [];
  return preview.steps?.flatMap(stepsWithMessages) ?? [preview];
}
