/** Moves the chosen items one place up (-1) or down (1), all of them or, if one is at that end already, none. */
export function shifted<Item>(items: Item[], chosen: Item[], by: -1 | 1): Item[] {
  if (by === 1) return shifted(items.toReversed(), chosen, -1).reverse();

  const result: Item[] = [];
  for (const item of items) {
    if (!chosen.includes(item)) result.push(item);
    else if (result.length === 0) return items;
    else result.splice(-1, 0, item);
  }
  return result;
}
