import { useEffect, useMemo, useState } from "react";
import type { Gesture, ListSelection } from "./listSelection";
import { afterGesture, everything, only, pruned } from "./listSelection";

/** What a `List` needs to draw a selection and to change it. */
export interface SelectionControl {
  /** The position of the current row, or -1. */
  index: number;
  isMultiselectable: boolean;
  hasSeveral: boolean;
  isSelected: (index: number) => boolean;
  choose: (index: number, gesture: Gesture) => void;
  selectAll: () => void;
  /** Leaves only the current row selected. */
  narrow: () => void;
}

export interface SelectedItems<Item> extends SelectionControl {
  current?: Item;
  /** All that are selected, in the list's order. A command acts on all of them, or is disabled. */
  items: Item[];
}

/** A selection that is kept outside its list, because other parts of the window read or set it. */
export interface HeldSelection {
  value: ListSelection | undefined;
  onChange: (selection: ListSelection) => void;
}

interface Options<Item> {
  keyOf: (item: Item) => string;
  /** Is selected while nothing else is. */
  fallback?: Item;
  /** For a list whose purpose is to choose one item. */
  single?: boolean;
  held?: HeldSelection;
}

/** The selection of a `List` that shows these items. */
export function useListSelection<Item>(items: readonly Item[], options: Options<Item>): SelectedItems<Item> {
  const { keyOf, fallback, single, held } = options;
  const [own, setOwn] = useState<ListSelection>();
  const { value, onChange } = held ?? { value: own, onChange: setOwn };
  const listed = useMemo(() => items.map(keyOf), [items]);
  const positions = useMemo(() => new Map(listed.map((key, index) => [key, index])), [listed]);

  const remaining = value && pruned(value, (key) => positions.has(key));
  // An item that has gone must not join the selection again if it returns. One that was selected alone may.
  useEffect(() => {
    if (value && value.keys.length > 1 && remaining !== value) onChange(remaining ?? only(value.current));
  });

  const selection = remaining ?? (fallback === undefined ? undefined : only(keyOf(fallback)));
  const positionOf = (key: string) => positions.get(key) ?? -1;
  const selected = new Set(selection?.keys.map(positionOf));
  const index = selection ? positionOf(selection.current) : -1;
  return {
    index,
    current: items[index],
    items: items.filter((_, position) => selected.has(position)),
    isMultiselectable: !single,
    hasSeveral: selected.size > 1,
    isSelected: (position) => selected.has(position),
    choose(position, gesture) {
      const key = listed[position];
      if (key !== undefined) onChange(afterGesture(selection, single ? "replace" : gesture, key, listed));
    },
    selectAll() {
      const all = everything(selection, listed);
      if (all) onChange(all);
    },
    narrow: () => selection && onChange(only(selection.current)),
  };
}
