import type { Commit, RebaseStep } from "../../api/types";

export const verbs = ["pick", "reword", "squash", "fixup", "drop"] as const;

export interface Item {
  commit: Commit;
  verb: (typeof verbs)[number];
  /** What the user typed for the commit that this one starts. */
  message?: string;
}

const joins = ({ verb }: Item) => verb === "squash" || verb === "fixup";

/** Items have the newest first, as in History, so a commit joins the one below it. Returns that one's position. */
export const leaderOf = (items: Item[], index: number) =>
  items[index]?.verb === "drop" ? -1 : items.findIndex((item, i) => i >= index && item.verb !== "drop" && !joins(item));

/** The message that a leader's commit will have, if the user can edit it. */
export function messageOf(items: Item[], leader: number) {
  const item = items[leader];
  const squashed = items.filter((other, i) => other.verb === "squash" && leaderOf(items, i) === leader).reverse();
  if (!item || (item.verb !== "reword" && squashed.length === 0)) return undefined;
  return (
    item.message ?? [item, ...squashed].map(({ commit }) => `${commit.subject}\n\n${commit.body}`.trim()).join("\n\n")
  );
}

export const stepsOf = (items: Item[]): RebaseStep[] =>
  items
    .map((item, i) => ({
      commit: item.commit.id,
      verb: item.verb,
      message: leaderOf(items, i) === i ? messageOf(items, i) : undefined,
    }))
    .reverse();

export function moved(items: Item[], from: number, to: number) {
  const rest = items.filter((_, i) => i !== from);
  return [...rest.slice(0, to), ...items.slice(from, from + 1), ...rest.slice(to)];
}
