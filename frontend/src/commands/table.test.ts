import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import i18next from "i18next";
import { describe, expect, test, vi } from "vitest";
import "../locales/i18n";
import { selectedChangesMenu } from "./changes";
import { commitMenu } from "./commits";
import { commandsOf, commandTable, welcomeTable } from "./table";

vi.hoisted(() => vi.stubGlobal("navigator", { platform: "Linux", language: "en" }));
vi.mock("../../wailsjs/runtime/runtime");

const [head, older, oldest] = ["a", "b", "c"].map((letter) => letter.repeat(40));
const changes = [
  { path: "docs/a.md", kind: "modified" },
  { path: "b.go", kind: "untracked" },
];
const status = { branch: "main", head, operation: "", changes };
const origin = { name: "origin/main", tip: head, where: { remote: "origin" } };
const nowhere = { name: "", tip: "", where: { remote: "" } };
const sync = { step: "fetch", branch: "main", remotes: ["origin", "fork"], source: origin, destination: origin };
const noRemote = { ...sync, step: "none", remotes: [], source: nowhere, destination: nowhere };
const nothingChosen = { changes: [], content: { paths: [] } };
const rows = (...keys) => ({ keys, current: keys[0], anchor: keys[0] });

const usual = {
  status,
  changeRows: changes,
  sync,
  isSyncing: false,
  canUndo: true,
  layout: {},
  sidebar: {},
  scope: {},
  tabs: [],
  diffDisplay: {},
  selection: {},
  path: "docs/a.md",
  checks: { unchecked: new Set(), lines: new Map(), staged: false },
  chosen: { changes, content: {} },
  nextCommit: { request: { action: "commit" } },
  isAmending: false,
  hasChat: true,
};

const pausedIn = (operation, more = {}) => ({ status: { ...status, operation }, stop: { kind: operation, ...more } });

const states = {
  usual: {},
  unread: { status: undefined, sync: undefined, canUndo: undefined, nextCommit: { obstacle: "notRead" } },
  unborn: {
    status: { ...status, head: "", changes: [] },
    sync: noRemote,
    canUndo: false,
    path: undefined,
    chosen: nothingChosen,
    nextCommit: { obstacle: "nothingChecked" },
    hasChat: false,
  },
  detached: { status: { ...status, branch: "" }, sync: { ...sync, branch: "HEAD", source: nowhere } },
  unpublished: { sync: { ...sync, step: "publish", source: nowhere } },
  syncing: { isSyncing: true },
  sideBySide: { diffDisplay: { sideBySide: true } },
  staged: { checks: { ...usual.checks, staged: true }, chosen: { changes: [], content: { staged: true } } },
  merging: pausedIn("merge"),
  conflicted: {
    ...pausedIn("rebase"),
    status: { ...status, operation: "rebase", changes: [{ path: "docs/a.md", kind: "conflicted" }] },
  },
  amending: { ...pausedIn("rebase", { isPaused: true }), isAmending: true },
  stashConflict: { stop: { kind: "stash" } },
  foreignConflict: { stop: { kind: "other" } },
  oneCommit: { selection: { commit: older } },
  comparing: { selection: { commit: head, base: older } },
  severalCommits: { selection: { commit: head, commits: rows(head, older, oldest) } },
  severalFiles: { selection: { files: rows("docs/a.md", "b.go") } },
};

const commandsIn = (state) => commandsOf(commandTable({ ...usual, ...states[state] }));
const commandIn = (state, id) => commandsIn(state).find((command) => command.id === id);
const repeated = (values) => values.filter((value, index) => values.indexOf(value) !== index);

function expectSound(commands) {
  expect(repeated(commands.map(({ id }) => id))).toEqual([]);
  expect(repeated(commands.flatMap(({ keys }) => keys ?? []))).toEqual([]);
  // A reason is a whole sentence, and so neither a missing key nor a bare `true`.
  for (const { id, whyDisabled } of commands) {
    if (whyDisabled) expect(whyDisabled, id).toMatch(/^[^{}]+ [^{}]+\.$/);
  }
}

function idsThatButtonsUse() {
  const source = join(import.meta.dirname, "..");
  const files = readdirSync(source, { recursive: true }).filter((name) => name.endsWith(".tsx"));
  const text = files.map((name) => readFileSync(join(source, name), "utf8")).join("\n");
  return [...text.matchAll(/(?:\scommand=|useCommand\()"([^"]+)"/g)].map(([, id]) => id);
}

const used = idsThatButtonsUse();

describe.each(Object.keys(states))("in the state %s", (state) => {
  test("no id or shortcut is there twice, and each disabled command says why", () => {
    expectSound(commandsIn(state));
  });

  test("every button finds its command", () => {
    expect(used).toContain("operation.undo");
    expect(used.filter((id) => !commandIn(state, id))).toEqual([]);
  });
});

test("the table with no repository, and the context menus, are as sound", () => {
  const row = {
    id: older,
    isHead: false,
    labels: [
      { kind: "branch", name: "v1" },
      { kind: "tag", name: "v1" },
    ],
  };
  const [refs, ...ofCommit] = commitMenu(row, sync.remotes, { branch: "main", chosen: nothingChosen });
  expectSound(commandsOf(welcomeTable()));
  expectSound([...refs, ...ofCommit.flat()]);
  for (const { menu } of refs) expectSound(menu.flat());
  expectSound(selectedChangesMenu(changes, usual.checks).flat());
});

test("ids and shortcuts are the same in every language", async ({ onTestFinished }) => {
  const bindings = () => commandsIn("usual").map(({ id, keys }) => [id, keys]);
  const inEnglish = bindings();
  await i18next.changeLanguage("zh-CN");
  onTestFinished(() => i18next.changeLanguage("en"));
  expect(commandIn("usual", "app.quit").label).toBe("退出");
  expect(bindings()).toEqual(inEnglish);
});

test.each([
  ["unread", "operation.undo", "The repository has not been read yet."],
  ["unborn", "operation.undo", "There is nothing to undo."],
  ["unborn", "sync.next", "This branch has no commits yet."],
  ["unborn", "sync.fetch", "This repository has no remote."],
  ["detached", "sync.pull", "No branch is checked out."],
  ["detached", "sync.fetch", false],
  ["detached", "branch.rename", "No branch is checked out."],
  ["unpublished", "sync.pull", "No remote branch is known for this branch."],
  ["unpublished", "sync.push", false],
  ["syncing", "sync.push.fork", "A fetch, pull or push is under way."],
  ["staged", "commit.amendInto", "Nothing is staged."],
  ["usual", "operation.abort", "No operation is paused."],
  ["merging", "operation.continue", false],
  ["merging", "operation.skip", "A merge has no commit to skip."],
  ["conflicted", "operation.continue", "1 file is still in conflict."],
  ["conflicted", "operation.skip", false],
  ["conflicted", "changes.discard.all", "docs/a.md is in conflict."],
  ["amending", "operation.continue", "“Amend last commit” is ticked."],
  ["amending", "operation.skip", "No commit is waiting to be made."],
  ["stashConflict", "operation.abort", false],
  ["foreignConflict", "operation.abort", "These conflicts belong to no paused operation."],
  ["oneCommit", "changes.discard.selected", "No uncommitted file is selected."],
  ["severalFiles", "changes.discard.selected", false],
  ["severalFiles", "assistant.explain_diff", "Several files are selected."],
])("in the state %s, the reason of %s is %j", (state, id, reason) => {
  expect(commandIn(state, id).whyDisabled || false).toBe(reason);
});

test.each([
  ["comparing", 2],
  ["severalCommits", 3],
])("in the state %s, no command takes only one of the commits", (state, count) => {
  const { commands } = commandTable({ ...usual, ...states[state] }).find((group) => group.id === "commit");
  expect(commands.filter((command) => !command.whyDisabled).map((command) => command.label)).toEqual([
    `Cherry-pick the ${count} commits onto main…`,
    `Revert the ${count} commits…`,
    `Squash the ${count} commits…`,
    `Drop the ${count} commits…`,
    "Save as a patch…",
    `Copy the ${count} commit ids`,
  ]);
  expect(commandIn(state, "assistant.explain_commit").whyDisabled).toBeTruthy();
});
