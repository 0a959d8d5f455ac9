import { expect, test, vi } from "vitest";
import { rowsOf } from "./rows";

vi.mock("../../../wailsjs/runtime/runtime");

const named = (kind, ...names) => names.map((name) => ({ kind, name, id: name }));
const on = (name, parent, more = {}) => ({
  name: `refs/heads/${name}`,
  parent: parent && `refs/heads/${parent}`,
  base: parent,
  ...more,
});

const contents = {
  refs: [
    ...named("branch", "ui", "fix/10", "api", "fix/9", "main", "model", "done"),
    ...named("remote", "origin/main", "origin/api"),
    ...named("tag", "v1"),
  ],
  marks: {
    trunk: "refs/heads/main",
    branches: [on("api", "model"), on("ui", "api", { base: "old" }), on("done", "", { merged: true })],
  },
  worktrees: [{ path: "/work/shop", branch: "refs/heads/ui" }],
  stashes: [],
  branch: "ui",
};

function drawn(filter = "", folds = {}, more = {}) {
  const marksOf = (row) => (row.isMerged ? " merged" : "") + (row.needsRestack ? " restack" : "");
  return rowsOf({ ...contents, ...more }, { filter, folds: new Map(Object.entries(folds)) }).map((row) =>
    row.name ? " ".repeat(row.depth) + row.name + marksOf(row) : row.key,
  );
}

test("the main branch comes first, then stacks, and then the others in folders", () => {
  expect(drawn().join("|")).toBe(
    "worktrees|worktree /work/shop|branches|main|model| api|  ui restack|done merged|fix|remotes|tags",
  );
});

test("the current branch's folder starts open, and a fold is kept", () => {
  expect(drawn("", { worktrees: false }, { branch: "fix/9", marks: undefined }).join("|")).toBe(
    "worktrees|branches|api|done|fix| 9| 10|main|model|ui|remotes|tags",
  );
});

test("a filter opens everything, and hides the sections with no match", () => {
  expect(drawn(" API ", { branches: false }).join("|")).toBe("branches|api|remotes|origin/api");
});
