import { t } from "i18next";
import { perform, propose } from "../api/plans";
import type { Plan, Request } from "../api/types";
import { attempt } from "../state/activity";

/** Runs an operation at once if it is harmless, and otherwise opens its preview. */
export const operate = (request: Request) => attempt(t("approval.running"), (signal) => perform(request, signal));

/** Opens an operation's preview. */
export const preview = (request: Request, worktree?: string) =>
  attempt(t("common.previewing"), (signal) => propose(request, signal, worktree));

/** Previews taking back what a plan has run. */
export const goBackBefore = ({ result, worktree }: Plan) =>
  preview({ action: "undo", target: result.recoveryPointId }, worktree);
