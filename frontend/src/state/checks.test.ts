import { beforeEach, describe, expect, test, vi } from "vitest";
import { useSession } from "../api/call";
import { choiceShared } from "../api/choice";
import { usePlans } from "../api/plans";
import { storage } from "../api/stored";
import { checkedLines, checkOf, chosenOf, linesOf, setChecked, setLinesChecked, useChecks } from "./checks";

// Modules subscribe to the backend's events as they load, so the window must be there before the imports.
const { SetChecked } = vi.hoisted(() => {
  const SetChecked = vi.fn(async (_call, _choice) => {});
  vi.stubGlobal("window", {
    runtime: { EventsOnMultiple() {} },
    go: { app: { Changes: { SetChecked }, Preferences: { async SaveViews() {} } } },
  });
  return { SetChecked };
});

const open = (path) => useSession.setState({ repository: { id: path, path } });

/** Each test has a worktree of its own, and so starts with nothing stored. */
let worktree = "";
beforeEach(({ task }) => {
  worktree = `/code/${task.id}`;
  open(worktree);
});

// The removed line and the added one that replaces it have the same number.
const unchanged = { old: 1, new: 1, text: "same" };
const removed = { old: 2, text: "two" };
const replacing = { new: 2, text: "TWO" };
const appended = { new: 9, text: "nine", unterminated: true };
const changed = [removed, replacing, appended];
const diff = { versions: "v1", hunks: [{ lines: [unchanged, removed, replacing] }, { lines: [appended] }] };

const check = (path) => checkOf(useChecks.getState(), path);
const linesChecked = (path) => changed.filter(checkedLines(useChecks.getState(), path));
const contentOf = (...changes) => chosenOf(useChecks.getState(), changes).content;
const modified = (path) => ({ path, kind: "modified" });

describe("a file", () => {
  test("is checked, with all its lines, until it is unchecked", () => {
    expect(check("a")).toBe(true);
    expect(linesChecked("a")).toEqual(changed);
    setChecked(["a", "b"], false);
    expect(["a", "b", "c"].map(check)).toEqual([false, false, true]);
    expect(linesChecked("a")).toEqual([]);
    setChecked(["a"], true);
    expect(["a", "b"].map(check)).toEqual([true, false]);
  });

  test.each([true, false])("forgets its chosen lines when it is set to %s as a whole", (checked) => {
    setLinesChecked("a", diff, [appended], false);
    setChecked(["a"], checked);
    expect(check("a")).toBe(checked);
    expect(linesChecked("a")).toEqual(checked ? changed : []);
  });
});

describe("choosing lines", () => {
  test("leaves the other lines of a checked file checked", () => {
    setLinesChecked("a", diff, [replacing], false);
    expect(check("a")).toBe("mixed");
    expect(linesChecked("a")).toEqual([removed, appended]);
  });

  test("leaves the other lines of an unchecked file unchecked", () => {
    setChecked(["a"], false);
    setLinesChecked("a", diff, [replacing], true);
    expect(check("a")).toBe("mixed");
    expect(linesChecked("a")).toEqual([replacing]);
  });

  test("unchecks the file with its last line", () => {
    for (const line of changed) setLinesChecked("a", diff, [line], false);
    expect(check("a")).toBe(false);
    expect(contentOf(modified("a"))).toEqual({ paths: [], lines: [] });
  });

  test("checks the whole file with its last line", () => {
    setChecked(["a"], false);
    for (const line of changed) setLinesChecked("a", diff, [line], true);
    expect(check("a")).toBe(true);
    expect(contentOf(modified("a"))).toEqual({ paths: ["a"], lines: [] });
  });

  test.each([true, false])("does not count an unchanged line in a file that is set to %s", (checked) => {
    setChecked(["a"], checked);
    setLinesChecked("a", diff, [unchanged], !checked);
    expect(check("a")).toBe(checked);
  });

  test("goes on after the same diff has been read again", () => {
    setLinesChecked("a", diff, [removed], false);
    const again = structuredClone(diff);
    setLinesChecked("a", again, again.hunks[1].lines, false);
    expect(linesChecked("a")).toEqual([replacing]);
  });

  test("does not touch another file", () => {
    setLinesChecked("a", diff, [removed], false);
    setLinesChecked("b", diff, [appended], false);
    expect(linesChecked("a")).toEqual([replacing, appended]);
    expect(linesChecked("b")).toEqual([removed, replacing]);
  });
});

test("lines are named by their side, and by the versions that they were seen in", () => {
  const named = linesOf("a", diff, [unchanged, ...changed]);
  expect(named).toEqual({ path: "a", versions: "v1", removed: [2], added: [2, 9] });
});

describe("the next commit", () => {
  test("has the checked files, and the lines of those that are checked in part", () => {
    setChecked(["left"], false);
    setLinesChecked("part", diff, [replacing], false);
    expect(contentOf(modified("left"), modified("part"), modified("whole"))).toEqual({
      paths: ["part", "whole"],
      lines: [{ path: "part", versions: "v1", removed: [2], added: [9] }],
    });
  });

  test("has nothing of a file that is no longer changed", () => {
    setLinesChecked("gone", diff, [removed], false);
    expect(contentOf(modified("a"))).toEqual({ paths: ["a"], lines: [] });
  });

  test("has nothing before the status is known", () => {
    expect(chosenOf(useChecks.getState(), undefined)).toEqual({ changes: [], content: { paths: [], lines: [] } });
  });

  test("never has a path whose file holds another", () => {
    expect(contentOf({ path: "README", kind: "modified", collidesWith: "readme" }).paths).toEqual([]);
  });

  test("never has a nested repository", () => {
    setChecked(["inner"], true);
    expect(contentOf({ path: "inner", kind: "nested" }).paths).toEqual([]);
  });

  test("knows a renamed file by its new name, apart from a new file under the old one", () => {
    const changes = [
      { path: "new", originalPath: "old", kind: "renamed" },
      { path: "old", kind: "untracked" },
    ];
    setChecked(["old"], false);
    expect(contentOf(...changes).paths).toEqual(["new"]);
    setChecked(["old"], true);
    setChecked(["new"], false);
    expect(contentOf(...changes).paths).toEqual(["old"]);
  });

  test("has what is staged in place of what is checked, if the user says so", () => {
    const staged = { ...modified("staged"), staged: true };
    setChecked(["staged"], false);
    setLinesChecked("part", diff, [removed], false);
    useChecks.setState({ staged: true });
    expect(chosenOf(useChecks.getState(), [modified("part"), staged])).toEqual({
      changes: [staged],
      content: { staged: true },
    });
  });
});

describe("after an operation", () => {
  const run = (preview, stepsRun = 1) => usePlans.setState({ lastRun: { preview, result: { stepsRun } } });

  test.each([false, true])("what a commit left of a file is unchecked (amends: %s)", (amends) => {
    setLinesChecked("part", diff, [appended], false);
    run({ commit: { amends, inPart: ["part"] } });
    expect(["part", "whole"].map(check)).toEqual([false, true]);
  });

  test("only the steps of a plan that have run uncheck anything", () => {
    setLinesChecked("early", diff, [appended], false);
    setLinesChecked("late", diff, [appended], false);
    const composed = { steps: [{ commit: { inPart: ["early"] } }, {}] };
    run({ steps: [{}, composed, { commit: { inPart: ["late"] } }] }, 3);
    expect(["early", "late"].map(check)).toEqual([false, "mixed"]);
  });

  test("a file that is checked again stays so while other plans come and go", () => {
    setLinesChecked("part", diff, [appended], false);
    run({ commit: { inPart: ["part"] } });
    setChecked(["part"], true);
    usePlans.setState({ reviewing: "another" });
    expect(check("part")).toBe(true);
  });

  test("discarding lines does not uncheck their file", () => {
    run({ overwrites: ["a"] });
    expect(check("a")).toBe(true);
  });

  test("a commit of what is staged goes back to the checks as they were", () => {
    setChecked(["a"], false);
    useChecks.setState({ staged: true });
    run({ commit: { staged: true } });
    expect(contentOf(modified("a"), modified("b"))).toEqual({ paths: ["b"], lines: [] });
  });
});

describe("each worktree", () => {
  test("keeps its own checks, but not the choice to commit what is staged", () => {
    setChecked(["a"], false);
    setLinesChecked("b", diff, [removed], false);
    useChecks.setState({ staged: true, head: "1234" });

    open("/code/other");
    expect(["a", "b"].map(check)).toEqual([true, true]);

    open(worktree);
    expect(check("a")).toBe(false);
    expect(linesChecked("b")).toEqual([replacing, appended]);
    expect(useChecks.getState()).toMatchObject({ staged: false, head: "1234" });
  });

  test("has everything checked if its record cannot be read", () => {
    storage.setItem("checks /code/damaged", '{"unchecked":["a"');
    open("/code/damaged");
    expect(check("a")).toBe(true);
  });

  test("tells agents a choice of lines without a moment at which the whole file is checked", async () => {
    setChecked(["a", "b"], false);
    await choiceShared();
    SetChecked.mockClear();

    setLinesChecked("a", diff, [appended], true);
    await choiceShared();
    expect(SetChecked).toHaveBeenCalledExactlyOnceWith(expect.objectContaining({ repository: worktree }), {
      unchecked: ["b"],
      lines: [{ path: "a", versions: "v1", removed: [], added: [9] }],
      staged: false,
    });
  });
});
