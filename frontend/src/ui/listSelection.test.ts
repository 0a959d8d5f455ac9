import { expect, test } from "vitest";
import { afterGesture, everything, only, pruned } from "./listSelection";

const listed = [..."abcde"];

/** Makes gestures such as "replace b" in turn. */
const after = (...gestures) =>
  gestures.reduce((selection, gesture) => afterGesture(selection, ...gesture.split(" "), listed), undefined);

test.each([
  ["a click replaces the selection", ["replace a", "extend c", "replace b"], "b", "b"],
  ["Shift selects a range", ["replace b", "extend d"], "bcd", "d"],
  ["a range shrinks and turns about its anchor", ["replace c", "extend e", "extend a"], "abc", "a"],
  ["Shift with nothing selected selects one", ["extend c"], "c", "c"],
  ["Ctrl adds an item", ["replace a", "toggle d"], "ad", "d"],
  ["a range starts at the item that was added last", ["replace a", "toggle d", "extend e"], "de", "e"],
  ["Ctrl takes an item out", ["replace a", "extend c", "toggle b"], "ac", "c"],
  ["another becomes current when the current one is taken out", ["replace a", "extend c", "toggle c"], "ab", "a"],
  ["the last item cannot be taken out", ["replace a", "toggle a"], "a", "a"],
  ["a menu on the selection keeps it", ["replace a", "extend c", "menu b"], "abc", "b"],
  ["a menu elsewhere replaces it", ["replace a", "extend c", "menu e"], "e", "e"],
])("%s", (_, gestures, keys, current) => {
  expect(after(...gestures)).toMatchObject({ keys: [...keys], current });
});

test("a range follows its anchor when the rows have moved", () => {
  expect(afterGesture(only("b"), "extend", "c", [..."xcyba"]).keys).toEqual([..."cyb"]);
});

test("a range whose anchor is not listed is only its other end", () => {
  expect(afterGesture(only("x"), "extend", "c", listed)).toEqual(only("c"));
});

test("selecting all keeps the current item", () => {
  expect(everything(only("c"), listed)).toEqual({ keys: listed, current: "c", anchor: "c" });
  expect(everything(undefined, listed).current).toBe("a");
  expect(everything(only("c"), [])).toBeUndefined();
});

test("a refresh drops what has gone, and nothing else", () => {
  const selection = after("replace b", "extend d");
  const among = (keys) => pruned(selection, (key) => keys.includes(key));
  expect(among("xdcb")).toBe(selection);
  expect(among("cd")).toEqual({ keys: ["c", "d"], current: "d", anchor: "d" });
  expect(among("bc")).toEqual({ keys: ["b", "c"], current: "b", anchor: "b" });
  expect(among("ae")).toBeUndefined();
});
