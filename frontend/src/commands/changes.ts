import { t } from "i18next";
import { perform } from "../api/plans";
import type { Change } from "../api/types";
import type { Checks, Chosen } from "../state/checks";
import { checkOf, isCheckable, setChecked, useChecks } from "../state/checks";
import { startAmend } from "../state/commitDraft";
import { askFor } from "../state/form";
import { focusOn, show } from "../state/layout";
import { splitMoves } from "../state/moves";
import { useSignOff } from "../state/signOff";
import type { Command, WhyDisabled } from "../ui/command";
import { disableAll } from "../ui/command";
import { isMoved, splitPath } from "../ui/File";
import { explainDiff } from "./assistant";
import type { CommandContext } from "./context";
import { fileMenu } from "./files";
import { operate, preview } from "./operate";
import { whyNoCommits } from "./reasons";

const pathsOf = (changes: Change[]) => changes.map((change) => change.path);

function stash(changes: Change[]) {
  const hasBoth = new Set(changes.map((change) => change.kind === "untracked")).size > 1;
  askFor({
    title: t("changes.stashTitle", { count: changes.length }),
    description: t("changes.stashText"),
    questions: [{ label: t("changes.stashMessage"), optional: true }],
    toggle: hasBoth ? t("changes.includeUntracked") : undefined,
    button: t("changes.stashButton"),
    submit: ([message], includesUntracked, signal) => {
      const paths = pathsOf(changes.filter((change) => includesUntracked || change.kind !== "untracked"));
      return perform({ action: "stash_push", message, paths }, signal);
    },
  });
}

/** Which changes a command takes. */
type Scope = "selected" | "checked" | "all";

const noChangeIn = {
  selected: "why.noChangeSelected",
  checked: "why.noneWhollyChecked",
  all: "why.noChanges",
} as const;

const whyEmpty = (scope: Scope, changes: Change[]): WhyDisabled => changes.length === 0 && t(noChangeIn[scope]);

function whyConflicted(changes: Change[]): WhyDisabled {
  const conflicted = changes.find((change) => change.kind === "conflicted");
  return conflicted && t("why.conflicted", { path: conflicted.path });
}

function whyCollides(changes: Change[]): WhyDisabled {
  const colliding = changes.find((change) => change.collidesWith);
  return colliding && t("why.collides", { path: colliding.path, other: colliding.collidesWith });
}

function whyNoFile(changes: Change[]): WhyDisabled {
  const nested = changes.find((change) => change.kind === "nested");
  return nested ? t("why.nested", { path: nested.path }) : whyCollides(changes);
}

const wordingOf = (scope: Scope, changes: Change[]) => (scope === "selected" && changes.length < 2 ? "file" : scope);

const stashCommand = (scope: Scope, changes: Change[]): Command => ({
  id: `changes.stash.${scope}`,
  label: t(`changes.stash.${wordingOf(scope, changes)}`),
  whyDisabled: whyEmpty(scope, changes) || whyConflicted(changes) || whyNoFile(changes),
  run: () => stash(changes),
});

/** Its preview names any repository among the changes, which it leaves alone. */
export const discardCommand = (scope: Scope, changes: Change[]): Command => ({
  id: `changes.discard.${scope}`,
  label: t(`changes.discard.${wordingOf(scope, changes)}`),
  whyDisabled:
    whyEmpty(scope, changes) ||
    whyConflicted(changes) ||
    whyCollides(changes) ||
    (!changes.some(isCheckable) && whyNoFile(changes)),
  dangerous: true,
  run: () => preview({ action: "discard", paths: pathsOf(changes) }),
});

/** Stashing and discarding take whole files. */
export const clearingCommands = (scope: Scope, changes: Change[]) => [
  stashCommand(scope, changes),
  discardCommand(scope, changes),
];

function ignoreCommands(changes: Change[]): Command[] {
  const commands: Command[] = [
    {
      id: "changes.ignore.selected",
      label: t("changes.ignore", { count: Math.max(1, changes.length) }),
      whyDisabled: whyEmpty("selected", changes),
      run: () => operate({ action: "ignore", paths: pathsOf(changes) }),
    },
  ];
  const [change] = changes;
  if (!change || changes.length > 1) return commands;

  const { folder, name } = splitPath(change.path);
  const extension = /(?!^)\.[^.]+$/.exec(name)?.[0];
  if (extension) {
    commands.push({
      id: "changes.ignore.type",
      label: t("changes.ignoreType", { extension }),
      run: () => operate({ action: "ignore", extension }),
    });
  }
  if (folder) {
    commands.push({
      id: "changes.ignore.folder",
      label: t("changes.ignoreFolder", { folder }),
      run: () => operate({ action: "ignore", paths: [folder] }),
    });
  }
  return commands;
}

/** Checks the selected changes, or unchecks them if all are checked. A repository among them has no box to tick. */
export function checkCommand(changes: Change[], checks: Checks): Command {
  const paths = pathsOf(changes.filter(isCheckable));
  const areChecked = paths.length > 0 && paths.every((path) => checkOf(checks, path) === true);
  const whyNoBox = paths.length === 0 && whyNoFile(changes);
  return {
    id: "changes.check.selected",
    label: t(areChecked ? "changes.uncheck" : "changes.check", { count: Math.max(1, paths.length) }),
    whyDisabled: whyEmpty("selected", changes) || whyNoBox || (checks.staged && t("why.asStaged")),
    run: () => setChecked(paths, !areChecked),
  };
}

/** Two that are not checked alike are shown apart, and then the new file's lines can be checked. */
const separateCommand = ({ path }: Change): Command => ({
  id: "changes.separate",
  label: t("changes.separate"),
  run: () => setChecked([path], !checkOf(useChecks.getState(), path)),
});

export function selectedChangesMenu(rows: Change[], checks: Checks): Command[][] {
  if (rows.length === 0) return [];
  const changes = splitMoves(rows);
  const paths = pathsOf(rows);
  return [
    [
      checkCommand(changes, checks),
      ...clearingCommands("selected", changes),
      ...rows.filter(isMoved).slice(0, 1).map(separateCommand),
    ],
    ignoreCommands(rows),
    [explainDiff(paths)],
    ...fileMenu(paths),
  ];
}

export const absorbCommand = ({ changes, content }: Chosen): Command => ({
  id: "changes.absorb",
  label: t("changes.absorb"),
  keys: "Mod+Shift+A",
  whyDisabled: (content.staged && t("why.asStaged")) || (changes.length === 0 && t("why.nothingChecked")),
  run: () => preview({ action: "absorb", paths: content.paths, lines: content.lines }),
});

function selectedChanges({ changeRows, selection, path }: CommandContext) {
  if (!changeRows || selection.commit) return [];
  const paths = new Set(selection.files?.keys ?? [path]);
  return splitMoves(changeRows.filter((change) => paths.has(change.path)));
}

export function changeCommands(context: CommandContext): Command[] {
  const { status, checks, nextCommit } = context;
  const all = status?.changes.filter(isCheckable) ?? [];
  const selected = selectedChanges(context);
  const whyUnread = !status && t("why.notRead");
  const whyNoBoxes = whyUnread || whyEmpty("all", all) || (checks.staged && t("why.asStaged"));
  return [
    {
      id: "changes.writeMessage",
      label: t("commands.writeMessage"),
      keys: "Mod+L",
      run: () => focusOn("summary", { view: "work", composing: true }),
    },
    {
      id: "changes.commit",
      label: t("commands.commit"),
      keys: "Mod+Enter",
      whyDisabled: nextCommit.obstacle && t(`why.${nextCommit.obstacle}`),
      run: () => nextCommit.request && operate(nextCommit.request),
    },
    {
      id: "changes.amend",
      label: t("commit.amend"),
      whyDisabled: whyNoCommits(status),
      run: () => status && startAmend(status),
    },
    absorbCommand(context.chosen),
    {
      id: "changes.signOff",
      label: t(context.signOff ? "commit.stopSigningOff" : "commit.startSigningOff"),
      run: () => useSignOff.setState({ signOff: !context.signOff }),
    },
    {
      id: "changes.check.all",
      label: t("changes.checkAll"),
      whyDisabled: whyNoBoxes,
      run: () => setChecked(pathsOf(all), true),
    },
    {
      id: "changes.uncheck.all",
      label: t("commands.uncheckAll"),
      whyDisabled: whyNoBoxes,
      run: () => setChecked(pathsOf(all), false),
    },
    {
      id: "changes.filter",
      label: t("changes.filter"),
      run: () => focusOn("filter", { view: "work", filtering: true }),
    },
    ...disableAll(clearingCommands("all", all), whyUnread),
    ...clearingCommands("selected", selected),
    ...ignoreCommands(selected),
    {
      id: "stashes.show",
      label: `${t("stashes.title")}…`,
      run: () => show({ dialog: "stashes" }),
    },
  ];
}
