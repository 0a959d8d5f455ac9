import type { TodoItem, WrittenCommit } from "../../api/types";

export const verbs = ["pick", "reword", "edit", "squash", "fixup", "drop"] as const;

export interface Item {
  commit: WrittenCommit;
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
  if (!item || item.verb === "edit" || (item.verb !== "reword" && squashed.length === 0)) return undefined;
  return item.message ?? [item, ...squashed].map(({ commit }) => commit.message).join("\n\n");
}

/** A message that the user has not touched is not sent, so that it keeps its bytes. */
function stepOf(item: Item, index: number, items: Item[]): TodoItem {
  const commit = item.commit.id;
  if (leaderOf(items, index) !== index || item.verb === "edit") return { commit, verb: item.verb };
  const isTyped = item.message !== undefined && messageOf(items, index) !== undefined;
  return isTyped ? { commit, verb: "reword", message: item.message } : { commit, verb: "pick" };
}

export const stepsOf = (items: Item[]) => items.map(stepOf).reverse();

export function moved(items: Item[], from: number, to: number) {
  const rest = items.filter((_, i) => i !== from);
  return [...rest.slice(0, to), ...items.slice(from, from + 1), ...rest.slice(to)];
}
