import { expect, test } from "vitest";
import { joinLabels } from "./labels";

test("a remote branch joins its local namesake, and nothing else", () => {
  const labels = ["branch fix/a", "remote origin/fix/a", "remote fork/fix/a", "remote origin/v1", "tag v1"].map(
    (text) => {
      const [kind, name] = text.split(" ");
      return { kind, name };
    },
  );
  expect(joinLabels(labels).map(({ name, remotes }) => [name, ...remotes].join(" "))).toEqual([
    "fix/a origin/fix/a fork/fix/a",
    "origin/v1",
    "v1",
  ]);
});
