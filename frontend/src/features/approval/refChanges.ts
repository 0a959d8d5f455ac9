import type { Preview, RefUpdate } from "../../api/types";

export const refChanges = ["new", "moved", "deleted"] as const;

/** An id is null where there is no such ref, and absent where its commit is yet to be made. */
export function changeOf({ from, to }: Pick<RefUpdate, "from" | "to">): (typeof refChanges)[number] {
  if (to === null) return "deleted";
  return from === null ? "new" : "moved";
}

/**
 * Whether the dialog of one action shows all that happens to the refs without a list of them. The graphs show the move
 * of what is checked out, and a remote effect stands for the ref that mirrors it.
 */
export function areRefsObvious({ refs, remoteEffects, head, after, steps, isComposed, switches }: Preview) {
  if (steps && !isComposed) return false;
  const mirrors = remoteEffects.map(({ remote, name }) => name.replace("refs/heads/", `refs/remotes/${remote}/`));
  const [update, ...others] = refs.filter(({ name }) => !mirrors.includes(name));
  if (!update) return true;
  if (others.length > 0 || after.length === 0 || switches) return false;
  return update.from === (head || null) && update.to !== null;
}
