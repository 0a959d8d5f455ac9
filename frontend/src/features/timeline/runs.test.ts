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
      .slice(0, 4),
  ).toEqual(["a1", "a2", "b", "x"]);
});
