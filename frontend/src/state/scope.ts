import { create } from "zustand";
import { rememberPerWorktree } from "../api/stored";
import type { HistoryScope } from "../api/types";
import { useLayout } from "./layout";

/** Whose commits History shows. */
export const useScope = create<{ scope: HistoryScope }>(() => ({ scope: {} }));

rememberPerWorktree(
  useScope,
  "scope",
  (state) => state,
  ({ scope }) => ({ scope: scope ?? (useLayout.getState().onlyHead ? { only: "chosen" } : {}) }),
);

/** What is not set is left out, so that one scope always has one key in the cache. */
export function changeScope(change: HistoryScope) {
  const { only, chosen, firstParent } = { ...useScope.getState().scope, ...change };
  const hasChosen = only === "chosen" && Boolean(chosen?.length);
  useScope.setState({
    scope: { only: only || undefined, chosen: hasChosen ? chosen : undefined, firstParent: firstParent || undefined },
  });
}
