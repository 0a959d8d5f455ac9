import { expect, test } from "vitest";
import { editedIn, rowsOf } from "./runs";

const at = (id, minute, more = {}) => ({
  id,
  time: new Date(minute * 60_000).toISOString(),
  worktree: "",
  automatic: true,
  edits: { paths: [id[0]], count: 1 },
  ...more,
});

test("edits fold across another worktree's, but not across a loss or a long pause", () => {
  const moments = [
    at("a1", 100),
    at("x", 99, { worktree: "other" }),
    at("a2", 98),
    at("b", 97),
    at("loss", 96, { automatic: false }),
    at("c", 95),
    at("d", 10),
  ];
  const rows = rowsOf(moments, new Set());
  expect(rows.map(({ run }) => run.map(({ id }) => id).join())).toEqual(["a1,a2,b", "x", "loss", "c", "d"]);
  expect(editedIn(rows[0].run)).toEqual({ paths: ["a", "b"], count: 2 });
  expect(
    rowsOf(moments, new Set(["b"]))
      .map(({ moment }) => moment.id)
      .slice(0, 5),
  ).toEqual(["a1", "a1", "a2", "b", "x"]);
});

test("a turn is one row although a person edits in the middle of it, and empty points are dropped", () => {
  const by = (turn) => ({ agent: { name: "codex", turn } });
  const moments = [
    at("second", 9, by("2")),
    at("staged", 8, { edits: { count: 0 } }),
    at("commit", 7, { ...by("1"), edits: { count: 0, move: "commit: Work" } }),
    at("mine", 6),
    at("loss", 5, { ...by("1"), automatic: false }),
    at("edit", 4, by("1")),
    at("before", 3),
  ];
  const rows = rowsOf(moments, new Set());
  expect(rows.map(({ run }) => run.map(({ id }) => id).join())).toEqual([
    "second",
    "commit,edit",
    "mine",
    "loss",
    "before",
  ]);
});
