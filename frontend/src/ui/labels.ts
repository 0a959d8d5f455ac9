import type { HistoryRow } from "../api/types";

type Label = HistoryRow["labels"][number];

/** A ref on a commit, with the remotes that have the same branch there. */
export interface JoinedLabel extends Label {
  remotes: string[];
}

export function joinLabels(labels: Label[]): JoinedLabel[] {
  const all = labels.map((label): JoinedLabel => ({ ...label, remotes: [] }));
  const locals = new Map(all.filter(({ kind }) => kind === "branch").map((label) => [label.name, label]));
  return all.filter(({ kind, name }) => {
    const local = kind === "remote" ? locals.get(name.slice(name.indexOf("/") + 1)) : undefined;
    local?.remotes.push(name);
    return !local;
  });
}

/** A label's frame is as wide as so many letters. */
const frame = 3;

/** How many of the labels fit into a number of letters. The first always does. */
export function countFitting(labels: Label[], letters: number) {
  let used = 0;
  return labels.filter(({ name }, i) => {
    used += name.length + frame;
    return i === 0 || used <= letters;
  }).length;
}
