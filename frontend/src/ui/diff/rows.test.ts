import { expect, test } from "vitest";
import { cellsOf, hunkAt, rowsOf } from "./rows";

const same = (from, to) =>
  Array.from({ length: to - from + 1 }, (_, i) => ({ old: from + i, new: from + i, text: `${from + i}` }));
const changed = (n) => [
  { old: n, text: "-" },
  { new: n, text: "+" },
];

/** A divider is "…" if it hides lines, and "@" if not. */
function drawnRow(row) {
  if (row.kind === "rest") return "…";
  if (row.kind === "hunk") return row.hidesLines ? "…" : "@";
  return cellsOf(row)
    .map((line) => line?.text ?? "")
    .join("|");
}

const drawn = (rows) => rows.map(drawnRow).join(" ");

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

test("the first gap opens upwards from its hunk, and not before the whole file is read", () => {
  const diff = { hunks: [{ lines: [...same(5, 7), ...changed(8)] }] };
  const whole = { hunks: [{ lines: [...same(1, 7), ...changed(8)] }] };
  expect(drawn(rowsOf(diff, false, { revealed: { 0: 2 } }))).toBe("… 5 6 7 - +");
  expect(drawn(rowsOf(diff, false, { whole, revealed: { 0: 2 } }))).toBe("… 3 4 5 6 7 - +");
  expect(drawn(rowsOf(diff, false, { whole, revealed: { 0: 20 } }))).toBe("@ 1 2 3 4 5 6 7 - +");
});

test("more lines are offered at the end only while the file may have them", () => {
  const endingAt = (last) => ({ hunks: [{ lines: [...changed(1), ...same(2, last)] }] });
  expect(drawn(rowsOf(endingAt(3), false, { revealed: {} }))).toBe("@ - + 2 3");
  expect(drawn(rowsOf(endingAt(4), false, { revealed: {} }))).toBe("@ - + 2 3 4 …");
  expect(drawn(rowsOf(endingAt(4), false, { whole: endingAt(4), revealed: {} }))).toBe("@ - + 2 3 4");
});

test("a deleted file hides nothing", () => {
  const lines = [
    { old: 1, text: "a" },
    { old: 2, text: "b" },
    { old: 3, text: "c" },
  ];
  expect(drawn(rowsOf({ hunks: [{ lines }] }, false, { revealed: {} }))).toBe("@ a b c");
});

test("a row belongs to the hunk above it, and the rest of the file to none", () => {
  const first = [...changed(1), ...same(2, 4)];
  const second = [...same(9, 11), ...changed(12), ...same(13, 15)];
  const rows = rowsOf({ hunks: [{ lines: first }, { lines: second }] }, false, { revealed: {} });
  expect(hunkAt(rows, -1)).toEqual([]);
  expect(hunkAt(rows, 0)).toBe(first);
  expect(hunkAt(rows, first.length)).toBe(first);
  expect(hunkAt(rows, first.length + 1)).toBe(second);
  expect(hunkAt(rows, rows.length - 1)).toEqual([]);
});
