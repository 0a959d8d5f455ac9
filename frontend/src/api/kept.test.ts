import { expect, test } from "vitest";
import { withCommands, withOlderMoments, withoutOldPlans } from "./kept";

test("only the oldest ended plans that no conversation shows are forgotten", () => {
  const plans = [
    { planId: "stopped", origin: "user", status: "needs_attention" },
    { planId: "waiting", origin: "mcp", status: "awaiting_approval" },
    { planId: "unshown", origin: "mcp", status: "preview" },
    { planId: "discussed", origin: "assistant", status: "completed" },
    ...Array.from({ length: 203 }, (_, n) => ({ planId: `ended${n}`, origin: "mcp", status: "expired" })),
  ];
  const kept = withoutOldPlans(Object.fromEntries(plans.map((plan) => [plan.planId, plan])));
  expect(plans.map((plan) => plan.planId).filter((id) => !kept[id])).toEqual(["ended0", "ended1", "ended2"]);
});

test("the Git log drops its oldest commands, and is the same one if none is new", () => {
  const numbered = (first, count) => Array.from({ length: count }, (_, n) => ({ number: first + n }));
  const log = numbered(1, 499);
  expect(withCommands(log, numbered(500, 3))).toEqual(numbered(3, 500));
  expect(withCommands(log, [])).toBe(log);
});

test.each([
  ["adds to", "d", "dcba"],
  ["repeats", "", "cba"],
  ["replaces", "ca", "ca"],
  ["empties", "", ""],
])("an answer that %s the known moments gives the whole timeline", (_, sent, whole) => {
  const answer = { moments: [...sent], edition: { count: whole.length } };
  expect(withOlderMoments(answer, [..."cba"]).moments).toEqual([...whole]);
});
