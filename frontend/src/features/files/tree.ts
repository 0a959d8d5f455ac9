export interface Node {
  path: string;
  name: string;
  depth: number;
  isFolder: boolean;
}

/** The rows of a tree, with folders first. `paths` are those under `prefix`. */
export function nodesOf(paths: string[], isOpen: (folder: string) => boolean, prefix = "", depth = 0): Node[] {
  const folders = new Map<string, string[]>();
  const files: Node[] = [];
  for (const path of paths) {
    const end = path.indexOf("/", prefix.length);
    if (end < 0) {
      files.push({ path, name: path.slice(prefix.length), depth, isFolder: false });
      continue;
    }
    const folder = path.slice(0, end);
    const inside = folders.get(folder) ?? [];
    inside.push(path);
    folders.set(folder, inside);
  }
  const above = [...folders].flatMap(([path, inside]) => [
    { path, name: path.slice(prefix.length), depth, isFolder: true },
    ...(isOpen(path) ? nodesOf(inside, isOpen, `${path}/`, depth + 1) : []),
  ]);
  return [...above, ...files];
}
