/** The selected items of a list. They go by key, not by position, so that they stay selected when rows move. */
export interface ListSelection {
  /** Never empty. */
  keys: readonly string[];
  /** The one that the arrows move from, and whose details are shown. It is among the keys. */
  current: string;
  /** The fixed end of a range. It is among the keys. */
  anchor: string;
}

/** Shift extends a selection, Ctrl or ⌘ toggles one item, and a menu keeps a selection that it is opened on. */
export type Gesture = "replace" | "extend" | "toggle" | "menu";

export const only = (key: string): ListSelection => ({ keys: [key], current: key, anchor: key });

/** Drops the items that have gone. It returns the same selection if none has, and undefined if all have. */
export function pruned(selection: ListSelection, remains: (key: string) => boolean): ListSelection | undefined {
  const keys = selection.keys.filter(remains);
  if (keys.length === selection.keys.length) return selection;
  const [first] = keys;
  if (first === undefined) return undefined;
  const current = remains(selection.current) ? selection.current : first;
  const anchor = remains(selection.anchor) ? selection.anchor : current;
  return { keys, current, anchor };
}

/** The last item stays selected, since a list always shows the details of one. */
function toggled(selection: ListSelection, key: string): ListSelection {
  if (!selection.keys.includes(key)) return { keys: [...selection.keys, key], current: key, anchor: key };
  return pruned(selection, (other) => other !== key) ?? selection;
}

function extended({ anchor }: ListSelection, key: string, listed: readonly string[]): ListSelection {
  const from = listed.indexOf(anchor);
  const to = listed.indexOf(key);
  if (from < 0 || to < 0) return only(key);
  const keys = listed.slice(Math.min(from, to), Math.max(from, to) + 1);
  return { keys, current: key, anchor };
}

/** The selection after a gesture on an item. `listed` has the list's keys in order, at least from the anchor to that item. */
export function afterGesture(
  selection: ListSelection | undefined,
  gesture: Gesture,
  key: string,
  listed: readonly string[],
): ListSelection {
  if (!selection) return only(key);
  switch (gesture) {
    case "replace":
      return only(key);
    case "extend":
      return extended(selection, key, listed);
    case "toggle":
      return toggled(selection, key);
    case "menu":
      return selection.keys.includes(key) ? { ...selection, current: key } : only(key);
  }
}

/** Selects every item, and leaves the current one as it is. It is undefined for an empty list. */
export function everything(selection: ListSelection | undefined, listed: readonly string[]): ListSelection | undefined {
  const current = selection && listed.includes(selection.current) ? selection.current : listed[0];
  if (current === undefined) return undefined;
  return { keys: listed, current, anchor: current };
}
