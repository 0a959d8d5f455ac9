import type { BranchMarks, ListedRef } from "../../api/refs";
import { fullName, shortName } from "../../api/refs";
import type { Board, PullRequest, Stash, Worktree } from "../../api/types";
import { treeOf } from "../../ui/tree";

export type Section = "worktrees" | "branches" | "pulls" | "remotes" | "tags" | "stashes";

export interface RefRow {
  kind: "ref";
  ref: ListedRef;
  name: string;
  depth: number;
  isTrunk?: boolean;
  isMerged?: boolean;
  /** Set for the lowest branch of a stack. */
  startsStack?: boolean;
  /** Set if the branch below it has moved on. */
  needsRestack?: boolean;
}

export type Row = { key: string } & (
  | { kind: "section"; section: Section; count: number; isOpen: boolean }
  | { kind: "folder"; name: string; depth: number; count: number; isOpen: boolean }
  | RefRow
  | { kind: "worktree"; worktree: Worktree }
  | { kind: "pull"; pull: PullRequest }
  | { kind: "forge" }
  | { kind: "stash"; stash: Stash }
);

export interface Contents {
  /** The most recent first. */
  refs: ListedRef[];
  marks?: BranchMarks;
  worktrees: Worktree[];
  stashes: Stash[];
  board?: Board;
  /** The current one. */
  branch: string;
}

interface View {
  filter: string;
  /** What the user has opened or folded, by key. */
  folds: ReadonlyMap<string, boolean>;
}

/** It is made when first needed, since it loads the system's tables. */
let collator: Intl.Collator | undefined;

function byName(a: ListedRef, b: ListedRef) {
  collator ??= new Intl.Collator(undefined, { numeric: true });
  return collator.compare(a.name, b.name);
}

/** The sidebar from top to bottom. While it is filtered, all is open. */
export function rowsOf(contents: Contents, { filter, folds }: View): Row[] {
  const wanted = filter.trim().toLowerCase();
  const matches = (...texts: string[]) => texts.some((text) => text.toLowerCase().includes(wanted));
  const isOpen = (key: string, atFirst: boolean) => wanted !== "" || (folds.get(key) ?? atFirst);
  const refsOf = (kind: string) => contents.refs.filter((ref) => ref.kind === kind && matches(ref.name));

  function section<Item>(name: Section, items: Item[], rowsIn: (items: Item[]) => Row[]): Row[] {
    const isMain = name === "worktrees" || name === "branches" || name === "pulls";
    if (items.length === 0 && (wanted !== "" || !isMain)) return [];
    const heading = {
      kind: "section",
      key: name,
      section: name,
      count: items.length,
      isOpen: isOpen(name, isMain),
    } as const;
    return heading.isOpen ? [heading, ...rowsIn(items)] : [heading];
  }

  function inFolders(name: Section, refs: ListedRef[]): Row[] {
    const isFolderOpen = (path: string) =>
      isOpen(`${name} ${path}`, name === "branches" && contents.branch.startsWith(path));
    return treeOf(refs, { pathOf: (ref) => ref.name, isOpen: isFolderOpen }).map(({ path, item, ...place }) =>
      item
        ? { kind: "ref", key: fullName(item), ref: item, ...place }
        : { kind: "folder", key: `${name} ${path}`, isOpen: isFolderOpen(path), ...place },
    );
  }

  /** A first row says so if the forge is not connected, or if the list is old. */
  function pullRows({ open, isConnected, problem }: Board) {
    const found = open.filter(({ number, title, head }) => matches(`#${number}`, title, head));
    const standing: Row[] = !wanted && (!isConnected || problem) ? [{ kind: "forge", key: "forge" }] : [];
    return section("pulls", found, (pulls) => [
      ...standing,
      ...pulls.map((pull): Row => ({ kind: "pull", key: `pull ${pull.number}`, pull })),
    ]);
  }

  return [
    ...section(
      "worktrees",
      contents.worktrees.filter(({ path, branch }) => matches(path.split(/[\\/]/).at(-1) ?? "", shortName(branch))),
      (worktrees) => worktrees.map((worktree) => ({ kind: "worktree", key: `worktree ${worktree.path}`, worktree })),
    ),
    ...section("branches", refsOf("branch"), (refs) =>
      branchRows(refs.sort(byName), contents.marks, (rest) => inFolders("branches", rest)),
    ),
    ...(contents.board?.place ? pullRows(contents.board) : []),
    ...section("remotes", refsOf("remote"), (refs) => inFolders("remotes", refs.sort(byName))),
    ...section("tags", refsOf("tag"), (refs) => inFolders("tags", refs)),
    ...section(
      "stashes",
      contents.stashes.filter(({ message }) => matches(message)),
      (stashes) => stashes.map((stash) => ({ kind: "stash", key: `stash ${stash.id}`, stash })),
    ),
  ];
}

/** The main branch, then each stack from its lowest branch up, and then the rest. */
function branchRows(refs: ListedRef[], marks: BranchMarks | undefined, inFolders: (refs: ListedRef[]) => Row[]): Row[] {
  const markOf = new Map(marks?.branches.map((mark) => [mark.name, mark]));
  const refOf = new Map(refs.map((ref) => [fullName(ref), ref]));
  const parentOf = (ref: ListedRef) => refOf.get(markOf.get(fullName(ref))?.parent ?? "");
  const children = new Map<ListedRef, ListedRef[]>();
  for (const ref of refs) {
    const parent = parentOf(ref);
    if (parent) children.set(parent, [...(children.get(parent) ?? []), ref]);
  }

  const stackFrom = (ref: ListedRef, depth: number): Row[] => [
    { kind: "ref", key: fullName(ref), ref, name: ref.name, depth, startsStack: depth === 0 && children.has(ref) },
    ...(children.get(ref) ?? []).flatMap((child) => stackFrom(child, depth + 1)),
  ];
  const trunk = refOf.get(marks?.trunk ?? "");
  const lowest = refs.filter((ref) => ref !== trunk && !parentOf(ref));
  const rows = [
    ...(trunk ? stackFrom(trunk, 0) : []).map((row) => ({ ...row, isTrunk: row.key === marks?.trunk })),
    ...lowest.filter((ref) => children.has(ref)).flatMap((ref) => stackFrom(ref, 0)),
    ...inFolders(lowest.filter((ref) => !children.has(ref))),
  ];

  return rows.map((row) => {
    const mark = markOf.get(row.key);
    if (row.kind !== "ref" || !mark) return row;
    const parent = parentOf(row.ref);
    const hasMovedOn = parent !== undefined && (parent.id !== mark.base || Boolean(markOf.get(mark.parent)?.merged));
    return { ...row, isMerged: mark.merged, needsRestack: hasMovedOn && !mark.merged };
  });
}
