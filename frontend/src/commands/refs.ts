import { t } from "i18next";
import { hasMovedOn } from "../api/call";
import { readCommit } from "../api/history";
import { afterRun, perform, propose } from "../api/plans";
import { knownBoard } from "../api/pulls";
import { fullName, knownTrunk, type ListedRef, type NamedRef, shortName } from "../api/refs";
import { attempt } from "../state/activity";
import { askFor, closeForm } from "../state/form";
import { show } from "../state/layout";
import { startReview } from "../state/reviewing";
import { compare, compareRange } from "../state/selection";
import type { Command, WhyDisabled } from "../ui/command";
import type { CommandContext } from "./context";
import { operate, preview } from "./operate";
import { openingCommands } from "./pulls";
import { whyNoBranch } from "./reasons";
import { showOnlyCommand, showTooCommand } from "./scope";
import { deleteOnRemoteCommand, pushBranchCommand, stackCommands, upstreamCommand } from "./upkeep";
import { newWorktree } from "./worktrees";

/** A commit to start from, and what to call it. An empty target is HEAD. */
export interface Start {
  target: string;
  name: string;
}

export const newBranch = ({ target, name: from }: Start, initial = "") =>
  askFor({
    title: t("branches.new"),
    description: t("branches.startsAt", { from }),
    questions: [{ label: t("branches.name"), initial }],
    toggle: t("branches.switchToIt"),
    button: t("common.create"),
    submit: ([name], switches, signal) =>
      perform({ action: switches ? "checkout" : "branch_create", name, target }, signal),
  });

export const newTag = ({ target, name: from }: Start) =>
  askFor({
    title: t("branches.newTag"),
    description: t("branches.startsAt", { from }),
    questions: [
      { label: t("branches.name") },
      { label: t("branches.tagMessage"), hint: t("branches.tagMessageHint"), optional: true },
    ],
    button: t("common.create"),
    submit: ([name, message], _, signal) => perform({ action: "tag_create", name, message, target }, signal),
  });

export const newRefCommands = (branch: string, typed = ""): Command[] => [
  {
    id: "branch.new",
    label: `${t("branches.new")}…`,
    keys: "Mod+Shift+N",
    run: () => newBranch({ target: "", name: branch }, typed),
  },
  {
    id: "tag.new",
    label: `${t("branches.newTag")}…`,
    run: () => newTag({ target: "", name: branch }),
  },
  {
    id: "worktree.new",
    label: `${t("branches.newWorktree")}…`,
    run: () => newWorktree(),
  },
];

const rename = (ref: NamedRef) =>
  askFor({
    title: t("branches.renameTitle", { name: ref.name }),
    description: t("branches.renameText"),
    questions: [{ label: t("branches.name"), initial: ref.name }],
    button: t("common.rename"),
    submit: ([name], _, signal) => perform({ action: "branch_rename", target: fullName(ref), name }, signal),
  });

/** A tag leaves HEAD on no branch, so that is always previewed. */
export function switchTo(ref: NamedRef) {
  const start = ref.kind === "tag" ? preview : operate;
  return start({ action: "checkout", target: fullName(ref) });
}

export const compareWithHead = (target: string) =>
  attempt(t("common.loading"), (signal) => compare("HEAD", target, signal));

/** What a branch has added since it left the current one. Against the main branch, it is the current one's own work. */
function compareBranch(ref: NamedRef) {
  const name = ref.kind === "remote" ? ref.name.replace(/^[^/]+\//, "") : ref.name;
  const range = name === shortName(knownTrunk() ?? "") ? `${fullName(ref)}...HEAD` : `HEAD...${fullName(ref)}`;
  return attempt(t("common.loading"), (signal) => compareRange(range, signal));
}

const askWhatToCompare = (from: string) =>
  askFor({
    title: t("history.compare.title"),
    description: t("history.compare.text"),
    questions: [
      { label: t("history.compare.from"), initial: from },
      { label: t("history.compare.to"), initial: "HEAD" },
    ],
    toggle: t("history.compare.fromFork"),
    button: t("history.compare.title"),
    submit([older = "", newer = ""], isFromFork, signal) {
      const typedRange = [older, newer].find((name) => name.includes(".."));
      return compareRange(typedRange ?? [older.trim(), newer.trim()].join(isFromFork ? "..." : ".."), signal);
    },
  });

/** Merging and rebasing, as seen from the current branch. */
export const joinCommands = ({ target, name }: Start, branch: string): Command[] => [
  {
    id: "branch.merge",
    label: t("branches.merge", { name, branch }),
    run: () => preview({ action: "merge", target }),
  },
  {
    id: "branch.rebase",
    label: t("branches.rebase", { name, branch }),
    run: () => preview({ action: "rebase", target }),
  },
];

const askToSquash = ({ target, name }: Start, branch: string) =>
  attempt(t("common.loading"), async (reading) => {
    const { subject } = await readCommit(target, reading);
    if (hasMovedOn(reading)) return;
    askFor({
      title: t("branches.squashTitle", { name, branch }),
      description: t("branches.squashText"),
      questions: [{ label: t("history.message"), initial: subject, rows: 6 }],
      button: t("plan.preview"),
      staysUntilRun: true,
      submit: async ([message], _, signal) =>
        afterRun(await propose({ action: "merge_squash", branch, target, message }, signal), closeForm),
    });
  });

const otherMerges = (start: Start, branch: string): Command[] => [
  {
    id: "branch.mergeCommit",
    label: t("branches.mergeCommit"),
    run: () => preview({ action: "merge", target: start.target, noFastForward: true }),
  },
  { id: "branch.squash", label: t("branches.squash"), run: () => askToSquash(start, branch) },
];

const renameCommand = (ref: NamedRef): Command => ({
  id: "branch.rename",
  label: t("branches.rename", { name: ref.name }),
  run: () => rename(ref),
});

function whyNotUpdate(ref: ListedRef): WhyDisabled {
  if (ref.isCheckedOut) return t("why.checkedOut");
  if (ref.hasUpstream === undefined) return t("why.notRead");
  if (!ref.hasUpstream) return t("why.noUpstream");
  if (ref.upstreamGone) return t("why.upstreamGone");
  if (!ref.behind) return t("why.notBehind");
  return Boolean(ref.ahead) && t("why.diverged");
}

const updateCommand = (ref: ListedRef): Command => ({
  id: "branch.update",
  label: t("branches.update"),
  whyDisabled: whyNotUpdate(ref),
  run: () => operate({ action: "branch_update", target: fullName(ref) }),
});

/** For a local branch that is not the current one. */
const otherBranchCommands = (ref: ListedRef): Command[] => [
  updateCommand(ref),
  renameCommand(ref),
  {
    id: "branch.inWorktree",
    label: t("branches.inWorktree"),
    run: () => newWorktree(ref.name),
  },
  {
    id: "branch.delete",
    label: t("branches.delete", { name: ref.name }),
    dangerous: true,
    run: () => preview({ action: "branch_delete", target: fullName(ref) }),
  },
];

const tagCommands = (ref: NamedRef, remotes: string[]): Command[] => [
  ...remotes.map((remote) => ({
    id: `tag.push.${remote}`,
    label: t("branches.pushTag", { name: ref.name, remote }),
    run: () => preview({ action: "tag_push", target: fullName(ref), remote }),
  })),
  ...remotes.map((remote) => ({
    id: `tag.deleteFrom.${remote}`,
    label: t("branches.deleteTagFrom", { remote }),
    dangerous: true,
    run: () => preview({ action: "remote_tag_delete", target: fullName(ref), remote }),
  })),
  {
    id: "tag.delete",
    label: t("branches.delete", { name: ref.name }),
    dangerous: true,
    run: () => preview({ action: "tag_delete", target: fullName(ref) }),
  },
];

/** All that can be done with a branch or a tag. */
export function refMenu(ref: ListedRef, branch: string, remotes: string[]): Command[][] {
  const start = { target: fullName(ref), name: ref.name };
  const branchFrom: Command = {
    id: "ref.newBranch",
    label: t("branches.newFrom", { name: ref.name }),
    run: () => newBranch(start),
  };
  const reviewIt = { id: "ref.review", label: t("review.this"), run: () => startReview({ target: start.target }) };
  const inHistory = [reviewIt, showOnlyCommand([start.target]), showTooCommand(start.target)];
  const reflog = {
    id: "branch.reflog",
    label: `${t("reflog.title")}…`,
    run: () => show({ dialog: "reflog", subject: start.target }),
  };
  const ofLocal = [
    [
      ...stackCommands(ref, remotes.length === 0 && t("why.noRemote")),
      pushBranchCommand(ref, remotes),
      upstreamCommand(ref),
    ],
    ...(knownBoard()?.place ? [openingCommands(knownBoard(), start.target)] : []),
    [...inHistory, reflog],
  ];
  if (ref.kind === "branch" && ref.name === branch) {
    return [[branchFrom], ...ofLocal, [updateCommand({ ...ref, isCheckedOut: true }), renameCommand(ref)]];
  }

  const towards: Command[] = [
    {
      id: "ref.switch",
      label: t("branches.switch", { name: ref.name }),
      run: () => switchTo(ref),
    },
    ...joinCommands(start, branch),
    ...otherMerges(start, branch),
    {
      id: "ref.compare",
      label: t("history.compare.with", { branch }),
      run: () => compareBranch(ref),
    },
  ];
  const menu = [towards, [branchFrom]];
  if (ref.kind === "branch") menu.push(...ofLocal, otherBranchCommands(ref));
  if (ref.kind === "remote") menu.push(inHistory, [deleteOnRemoteCommand(ref)]);
  if (ref.kind === "tag") menu.push(inHistory, tagCommands(ref, remotes));
  return menu;
}

/** The commands that start from the current branch. */
export function branchCommands({ status }: CommandContext): Command[] {
  const branch = status?.branch || "HEAD";
  return [
    {
      id: "branch.switch",
      label: t("commands.switchBranch"),
      keys: "Mod+B",
      run: () => show({ dialog: "branches" }),
    },
    ...newRefCommands(branch),
    { ...renameCommand({ kind: "branch", name: branch }), whyDisabled: whyNoBranch(status) },
    {
      id: "history.compare",
      label: `${t("history.compare.title")}…`,
      run: () => askWhatToCompare(status?.upstream ?? ""),
    },
  ];
}
