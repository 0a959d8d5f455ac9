import { expect, test } from "vitest";
import { shifted } from "./shifted";

test.each([
  ["c", -1, "acbde"],
  ["bc", -1, "bcade"],
  ["bd", 1, "acbed"],
  ["ac", -1, "abcde"],
  ["be", 1, "abcde"],
])("moving %s of abcde by %d gives %s", (chosen, by, result) => {
  expect(shifted([..."abcde"], [...chosen], by).join("")).toBe(result);
});
