import { expect, test } from "vitest";
import { ranked } from "./ranking";

const order = (typed, ...names) =>
  ranked(
    names.map((name) => ({ name })),
    typed,
  ).map(({ name }) => name);

test("a name comes before those that only hold it, whatever their order", () => {
  const best = ["main", "Main", "origin/main", "maintenance", "fix-main-menu", "old-mainline", "domain-fix"];
  expect(order("main", "topic", ...best.toReversed())).toEqual(best);
});

test("a name comes before a hint", () => {
  const rows = [{ name: "api", hint: "/home/me/shop" }, { name: "workshop" }];
  expect(ranked(rows, "shop")).toEqual(rows.toReversed());
});

test("equal matches keep their order, and with nothing typed all match", () => {
  expect(order("fix", "fix-b", "fix-a")).toEqual(["fix-b", "fix-a"]);
  expect(order(" ", "b", "a")).toEqual(["b", "a"]);
});

test("every word must be there, in any order", () => {
  expect(order("all stash", "Stash this file…", "Stash all changes…")).toEqual(["Stash all changes…"]);
});
