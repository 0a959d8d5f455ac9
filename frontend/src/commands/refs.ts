import { t } from "i18next";
import { hasMovedOn } from "../api/call";
import { perform, propose } from "../api/plans";
import { fullName, type NamedRef, readIgnoredFiles } from "../api/refs";
import { openRepository } from "../api/repositories";
import { attempt } from "../state/activity";
import { askFor } from "../state/form";
import { compare } from "../state/selection";
import type { MenuItem } from "../ui/Menu";
import { operate, preview } from "./operate";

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

const offeredFiles = 50;

export const newWorktree = (branch = "") =>
  attempt(t("common.loading"), async (reading) => {
    const ignored = (await readIgnoredFiles(reading)).sort((a, b) => a.split("/").length - b.split("/").length);
    if (hasMovedOn(reading)) return;
    askFor({
      title: t("branches.newWorktree"),
      description: t("branches.worktreeText"),
      questions: [
        { label: t("branches.branch"), hint: t("branches.branchHint"), initial: branch },
        { label: t("branches.folder"), hint: t("branches.folderHint"), optional: true },
        { label: t("branches.copyIgnored"), checks: ignored.slice(0, offeredFiles), optional: true },
      ],
      button: t("plan.preview"),
      submit([name = "", folder = "", copied = ""], _, signal) {
        const path = folder.trim() || `../${name.trim().replaceAll("/", "-")}`;
        return propose({ action: "worktree_create", name, path, paths: copied.split("\0").slice(0, -1) }, signal);
      },
    });
  });

export const openWorktree = (path: string) => attempt(t("welcome.opening"), (signal) => openRepository(path, signal));

export const newRefItems = (branch: string, typed = ""): MenuItem[] => [
  { label: `${t("branches.new")}…`, keys: "Mod+Shift+N", run: () => newBranch({ target: "", name: branch }, typed) },
  { label: `${t("branches.newTag")}…`, run: () => newTag({ target: "", name: branch }) },
  { label: `${t("branches.newWorktree")}…`, run: () => newWorktree() },
];

const rename = (ref: NamedRef) =>
  askFor({
    title: t("branches.renameTitle", { name: ref.name }),
    description: t("branches.renameText"),
    questions: [{ label: t("branches.name"), initial: ref.name }],
    button: t("common.rename"),
    submit: ([name], _, signal) => perform({ action: "branch_rename", target: fullName(ref), name }, signal),
  });

export const switchTo = (ref: NamedRef) =>
  (ref.kind === "tag" ? preview : operate)({ action: "checkout", target: fullName(ref) });

export const compareWithHead = (target: string) =>
  attempt(t("common.loading"), (signal) => compare("HEAD", target, signal));

export const askWhatToCompare = (from: string) =>
  askFor({
    title: t("history.compare.title"),
    description: t("history.compare.text"),
    questions: [
      { label: t("history.compare.from"), initial: from },
      { label: t("history.compare.to"), initial: "HEAD" },
    ],
    button: t("history.compare.title"),
    submit: ([older = "", newer = ""], _, signal) => compare(older, newer, signal),
  });

/** Merging and rebasing, as seen from the current branch. */
export const joinItems = ({ target, name }: Start, branch: string): MenuItem[] => [
  { label: t("branches.merge", { name, branch }), run: () => preview({ action: "merge", target }) },
  { label: t("branches.rebase", { name, branch }), run: () => preview({ action: "rebase", target }) },
];

/** All that can be done with a branch or a tag. */
export function refMenu(ref: NamedRef, branch: string, remotes: string[]): MenuItem[][] {
  const target = fullName(ref);
  const start = { target, name: ref.name };
  const isCurrent = ref.kind === "branch" && ref.name === branch;
  const remove = (action: string) => ({
    label: t("branches.delete", { name: ref.name }),
    dangerous: true,
    run: () => preview({ action, target }),
  });
  const own: Record<NamedRef["kind"], MenuItem[]> = {
    branch: [
      { label: t("branches.rename", { name: ref.name }), run: () => rename(ref) },
      ...(isCurrent
        ? []
        : [{ label: t("branches.inWorktree"), run: () => newWorktree(ref.name) }, remove("branch_delete")]),
    ],
    remote: [],
    tag: [
      ...remotes.map((remote) => ({
        label: t("branches.pushTag", { name: ref.name, remote }),
        run: () => preview({ action: "tag_push", target, remote }),
      })),
      remove("tag_delete"),
    ],
  };
  return [
    isCurrent
      ? []
      : [
          { label: t("branches.switch", { name: ref.name }), run: () => switchTo(ref) },
          ...joinItems(start, branch),
          { label: t("history.compare.with", { branch }), run: () => compareWithHead(target) },
        ],
    [{ label: t("branches.newFrom", { name: ref.name }), run: () => newBranch(start) }],
    own[ref.kind],
  ];
}
