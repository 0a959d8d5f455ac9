import { expect, test } from "vitest";
import { treeOf } from "./tree";

const drawn = (paths, isOpen = (_folder) => true) =>
  treeOf(paths, { pathOf: (path) => path, isOpen }).map(
    ({ name, depth, item, count }) => " ".repeat(depth) + name + (item ? "" : ` (${count})`),
  );

test("only a folder that holds several things gets a row", () => {
  expect(drawn(["a", "docs/x.md", "src/app/one.ts", "src/app/ui/two.ts", "src/app/ui/three.ts", "z"])).toEqual([
    "a",
    "docs/x.md",
    "src/app (3)",
    " one.ts",
    " ui (2)",
    "  two.ts",
    "  three.ts",
    "z",
  ]);
});

test("a folded folder hides what it holds, and a file may have a folder's name", () => {
  expect(drawn(["fix", "fix/a", "fix/b"], () => false)).toEqual(["fix", "fix (2)"]);
});
