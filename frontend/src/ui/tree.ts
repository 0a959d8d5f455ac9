/** A row of a tree. A folder has no item. */
export interface TreeRow<Item> {
  /** A folder's ends with a slash. */
  path: string;
  /** The part of the path below the folder that it is listed in. */
  name: string;
  depth: number;
  item?: Item;
  /** How many items it stands for. */
  count: number;
}

interface Shape<Item> {
  pathOf: (item: Item) => string;
  isOpen: (folder: string) => boolean;
}

/** Groups items by their folders, in the order given. A folder that holds only one thing gets no row of its own. */
export function treeOf<Item>(items: Item[], shape: Shape<Item>, above = "", depth = 0): TreeRow<Item>[] {
  return groupsBelow(items, shape.pathOf, above).flatMap((group): TreeRow<Item>[] => {
    const [item, second] = group;
    if (item === undefined) return [];
    if (second === undefined) {
      const path = shape.pathOf(item);
      return [{ path, name: path.slice(above.length), depth, item, count: 1 }];
    }
    const path = sharedFolder(group.map(shape.pathOf));
    const folder = { path, name: path.slice(above.length, -1), depth, count: group.length };
    return shape.isOpen(path) ? [folder, ...treeOf(group, shape, path, depth + 1)] : [folder];
  });
}

function groupsBelow<Item>(items: Item[], pathOf: (item: Item) => string, above: string) {
  const groups = new Map<string | number, Item[]>();
  for (const [index, item] of items.entries()) {
    const path = pathOf(item);
    const end = path.indexOf("/", above.length);
    const key = end < 0 ? index : path.slice(0, end);
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return [...groups.values()];
}

function sharedFolder(paths: string[]) {
  const parentOf = (path: string) => path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);
  let folder = parentOf(paths[0] ?? "");
  for (const path of paths) {
    while (!path.startsWith(folder)) folder = parentOf(folder);
  }
  return folder;
}
