import type { Preview, RefUpdate } from "../../api/types";

export const refChanges = ["new", "moved", "deleted"] as const;

/** An id is null where there is no such ref, and absent where its commit is yet to be made. */
export function changeOf({ from, to }: Pick<RefUpdate, "from" | "to">): (typeof refChanges)[number] {
  if (to === null) return "deleted";
  return from === null ? "new" : "moved";
}

/** Whether the graphs show all that happens to the refs: one action moves what is checked out, and nothing else. */
export function isAllInGraphs({ refs, head, after, steps, isComposed, switches }: Preview) {
  const [update, ...others] = refs;
  if (!update || others.length > 0 || after.length === 0 || switches || (steps && !isComposed)) return false;
  return update.from === (head || null) && update.to !== null;
}
