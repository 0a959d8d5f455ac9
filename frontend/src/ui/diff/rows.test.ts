import { expect, test } from "vitest";
import { rowsOf } from "./rows";

const same = (from, to) =>
  Array.from({ length: to - from + 1 }, (_, i) => ({ old: from + i, new: from + i, text: `${from + i}` }));
const changed = (n) => [
  { old: n, text: "-" },
  { new: n, text: "+" },
];
const drawn = (rows) =>
  rows
    .map((row) => (Array.isArray(row) ? row.map((line) => line?.text ?? "").join("|") : row.hides ? "…" : "@"))
    .join(" ");

test("a gap opens from both ends, and closes", () => {
  const diff = {
    hunks: [{ lines: [...changed(1), ...same(2, 4)] }, { lines: [...same(9, 11), ...changed(12), ...same(13, 15)] }],
  };
  const whole = { hunks: [{ lines: [...changed(1), ...same(2, 11), ...changed(12), ...same(13, 16)] }] };
  expect(drawn(rowsOf(diff, false, { revealed: {} }))).toBe("@ - + 2 3 4 … 9 10 11 - + 13 14 15 …");
  expect(drawn(rowsOf(diff, false, { whole, revealed: { 1: 1 } }))).toBe("@ - + 2 3 4 5 … 8 9 10 11 - + 13 14 15 …");
  expect(drawn(rowsOf(diff, false, { whole, revealed: { 1: 3, 2: 3 } }))).toBe(
    "@ - + 2 3 4 5 6 7 @ 8 9 10 11 - + 13 14 15 16",
  );
});

test("side by side, a removal faces the addition that replaces it", () => {
  const lines = [
    { old: 1, text: "a" },
    { old: 2, text: "b" },
    { new: 1, text: "A" },
    { old: 3, new: 2, text: "c" },
    { new: 3, text: "D" },
    { new: 4, text: "E" },
  ];
  expect(drawn(rowsOf({ hunks: [{ lines }] }, true, { revealed: {} }))).toBe("@ a|A b| c|c |D |E");
});
