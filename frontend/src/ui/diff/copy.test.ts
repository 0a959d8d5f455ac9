import { expect, test } from "vitest";
import { textBetween } from "./copy";
import { rowsOf } from "./rows";

const diff = {
  hunks: [
    {
      lines: [
        { old: 1, new: 1, text: "first" },
        { old: 2, text: "removed" },
        { new: 2, text: "added" },
        { new: 3, text: "" },
      ],
    },
    { lines: [{ old: 9, new: 10, text: "last" }] },
  ],
};
const unified = rowsOf(diff, false, { revealed: {} });
const sideBySide = rowsOf(diff, true, { revealed: {} });
const at = (row, column, side = 0) => ({ row, column, side });

test("a selection is copied without the headings in it, whichever way it was made", () => {
  const text = "rst\nremoved\nadded\n\nla";
  expect(textBetween(unified, at(1, 2), at(6, 2))).toBe(text);
  expect(textBetween(unified, at(6, 2), at(1, 2))).toBe(text);
  expect(textBetween(unified, at(2, 6), at(2, 2))).toBe("move");
});

test("side by side, only the side where the selection began is copied", () => {
  expect(textBetween(sideBySide, at(1, 0, 0), at(5, 4, 1))).toBe("first\nremoved\nlast");
  expect(textBetween(sideBySide, at(1, 0, 1), at(5, 4, 0))).toBe("first\nadded\n\nlast");
});
