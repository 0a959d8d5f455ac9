import { expect, test } from "vitest";
import { areRefsObvious, changeOf } from "./refChanges";

test.each([
  [{ from: null, to: "b" }, "new"],
  [{ from: null }, "new"],
  [{ from: "a", to: "b" }, "moved"],
  [{ from: "a" }, "moved"],
  [{}, "moved"],
  [{ from: "a", to: null }, "deleted"],
  [{ to: null }, "deleted"],
])("%j is %s", (update, change) => {
  expect(changeOf(update)).toBe(change);
});

const commit = { head: "a", refs: [{ from: "a" }], after: [{}], remoteEffects: [] };
const push = { ...commit, remoteEffects: [{ remote: "origin", name: "refs/heads/main" }] };

test.each([
  ["a commit", commit, true],
  ["a first commit", { ...commit, head: "", refs: [{ from: null }] }, true],
  ["a series of commits", { ...commit, steps: [{}, {}], isComposed: true }, true],
  ["a push", { ...push, refs: [{ name: "refs/remotes/origin/main", from: "b" }] }, true],
  ["a plan", { ...commit, steps: [{}, {}] }, false],
  ["a move of a second ref", { ...commit, refs: [{ from: "a" }, { from: "b" }] }, false],
  ["a new branch", { ...commit, refs: [{ from: null, to: "a" }] }, false],
  ["a move with no graph", { ...commit, after: [] }, false],
])("whether the refs of %s need no list", (_, preview, isShown) => {
  expect(areRefsObvious(preview)).toBe(isShown);
});
