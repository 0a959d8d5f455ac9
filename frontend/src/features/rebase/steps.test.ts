import { describe, expect, test } from "vitest";
import { leaderOf, messageOf, moved, stepsOf } from "./steps";

/** Items from lines such as "squash C", the newest first. Commit C has the message "Message C". */
function list(...lines) {
  return lines.map((line) => {
    const [verb, id] = line.split(" ");
    return { verb, commit: { id, message: `Message ${id}` } };
  });
}

const withTyped = (items, id, message) => items.map((item) => (item.commit.id === id ? { ...item, message } : item));
const leadersOf = (items) => items.map((_, index) => items[leaderOf(items, index)]?.commit.id);
const orderOf = (items) => items.map((item) => item.commit.id).join("");

describe("the commit that an item ends up in", () => {
  test("is its own if it is picked or reworded", () => {
    expect(leadersOf(list("pick B", "reword A"))).toEqual(["B", "A"]);
  });

  test("is the nearest one below for a run of squashes and fixups", () => {
    const items = list("squash E", "pick D", "fixup C", "squash B", "reword A");
    expect(leadersOf(items)).toEqual(["D", "D", "A", "A", "A"]);
  });

  test("is never a dropped one", () => {
    expect(leadersOf(list("squash C", "drop B", "pick A"))).toEqual(["A", undefined, "A"]);
  });

  test("is none if nothing is left below to join", () => {
    expect(leadersOf(list("pick C", "fixup B", "drop A"))).toEqual(["C", undefined, undefined]);
    expect(leaderOf([], 0)).toBe(-1);
  });
});

describe("the message to edit", () => {
  test("is not offered for a plain pick, with or without fixups", () => {
    expect(messageOf(list("pick A"), 0)).toBeUndefined();
    expect(messageOf(list("fixup B", "pick A"), 1)).toBeUndefined();
  });

  test("is not offered for an item that has no leader", () => {
    const items = list("squash B", "drop A");
    expect(messageOf(items, leaderOf(items, 0))).toBeUndefined();
    expect(messageOf(items, leaderOf(items, 1))).toBeUndefined();
  });

  test("starts as the commit's own, to the byte", () => {
    const message = "Subject\r\nwrapped\r\n\r\n# not a comment ";
    expect(messageOf([{ verb: "reword", commit: { id: "A", message } }], 0)).toBe(message);
  });

  test("joins the squashed messages, the oldest first, without those of fixups and drops", () => {
    const items = list("squash E", "drop D", "fixup C", "squash B", "pick A");
    expect(messageOf(items, 4)).toBe("Message A\n\nMessage B\n\nMessage E");
  });

  test("takes nothing from another commit's squashes", () => {
    const items = list("squash D", "pick C", "squash B", "pick A");
    expect(messageOf(items, 1)).toBe("Message C\n\nMessage D");
    expect(messageOf(items, 3)).toBe("Message A\n\nMessage B");
  });

  test.each(["Typed", ""])("is what the user typed, when that is %j", (typed) => {
    expect(messageOf(withTyped(list("squash B", "pick A"), "A", typed), 1)).toBe(typed);
  });
});

describe("the steps that are sent", () => {
  test("have every commit, the oldest first", () => {
    expect(stepsOf(list("drop D", "fixup C", "squash B", "pick A"))).toEqual([
      { commit: "A", verb: "pick" },
      { commit: "B", verb: "squash" },
      { commit: "C", verb: "fixup" },
      { commit: "D", verb: "drop" },
    ]);
  });

  test("leave a commit alone if it was marked for rewording and nothing was typed", () => {
    expect(stepsOf(list("reword A"))).toEqual([{ commit: "A", verb: "pick" }]);
  });

  test.each(["Typed\n\nBody", ""])("carry the typed message %j, for the backend to judge", (message) => {
    expect(stepsOf(withTyped(list("reword A"), "A", message))).toEqual([{ commit: "A", verb: "reword", message }]);
  });

  test("give a squash's typed message to its leader", () => {
    expect(stepsOf(withTyped(list("squash B", "pick A"), "A", "Both"))).toEqual([
      { commit: "A", verb: "reword", message: "Both" },
      { commit: "B", verb: "squash" },
    ]);
  });

  test.each(["pick", "squash", "fixup", "drop"])("omit a message that no longer shows after a %s", (verb) => {
    expect(stepsOf(withTyped(list(`${verb} B`, "pick A"), "B", "Abandoned"))).toEqual([
      { commit: "A", verb: "pick" },
      { commit: "B", verb },
    ]);
  });

  test("omit the message of a squash that became a fixup", () => {
    const [leader] = stepsOf(withTyped(list("fixup B", "pick A"), "A", "Both"));
    expect(leader).toEqual({ commit: "A", verb: "pick" });
  });

  test("keep a squash that has nothing to join, so that it is refused and not picked", () => {
    expect(stepsOf(list("squash A"))).toEqual([{ commit: "A", verb: "squash" }]);
  });
});

describe("moving an item", () => {
  test.each([
    [0, 1, "CDBA"],
    [0, 3, "CBAD"],
    [3, 0, "ADCB"],
    [2, 1, "DBCA"],
    [2, 2, "DCBA"],
  ])("from %d to %d gives %s, and leaves the old list as it was", (from, to, order) => {
    const items = list("pick D", "pick C", "pick B", "pick A");
    expect(orderOf(moved(items, from, to))).toBe(order);
    expect(orderOf(items)).toBe("DCBA");
  });

  test("takes its typed message along", () => {
    const items = withTyped(list("reword B", "pick A"), "B", "Typed");
    expect(stepsOf(moved(items, 0, 1))).toEqual([
      { commit: "B", verb: "reword", message: "Typed" },
      { commit: "A", verb: "pick" },
    ]);
  });

  test("makes a squash join the commit that it lands on", () => {
    const items = moved(list("squash C", "pick B", "pick A"), 0, 1);
    expect(messageOf(items, 0)).toBeUndefined();
    expect(messageOf(items, 2)).toBe("Message A\n\nMessage C");
  });
});
