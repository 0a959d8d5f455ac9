import { t } from "i18next";
import { copyText } from "../api/desktop";
import { readCommit } from "../api/history";
import { afterRun, propose } from "../api/plans";
import type { ListedRef, NamedRef } from "../api/refs";
import type { HistoryRow } from "../api/types";
import { attempt } from "../state/activity";
import type { Chosen } from "../state/checks";
import { takeBackMessage } from "../state/commitDraft";
import { askFor } from "../state/form";
import { startRebase } from "../state/rebasing";
import { browse, commitsOf } from "../state/selection";
import type { Command, MenuItem } from "../ui/command";
import { disableAll } from "../ui/command";
import { only } from "../ui/listSelection";
import { explainCommit } from "./assistant";
import { markCommands } from "./bisect";
import type { CommandContext } from "./context";
import { preview } from "./operate";
import { whyNothingChosen } from "./reasons";
import { compareWithHead, joinCommands, newBranch, newTag, refMenu } from "./refs";
import { rangeMenu, savePatchCommand, surgeryCommands } from "./surgery";

const uncommit = () =>
  attempt(t("common.previewing"), async (signal) => {
    const plan = await propose({ action: "uncommit" }, signal);
    afterRun(plan, ({ preview, result }) => result.error || takeBackMessage(preview.head));
  });

/** A merge has a change against each of its parents, so the user must say which is meant. */
const pick = (action: "revert" | "cherry_pick", target: string) =>
  attempt(t("common.previewing"), async (signal) => {
    const { parents } = await readCommit(target, signal);
    if (parents.length < 2) return propose({ action, target }, signal);
    const commits = await Promise.all(parents.map((parent) => readCommit(parent, signal)));
    const options = commits.map(({ id, subject }, i) => [i + 1, `${i + 1}. ${subject} (${id.slice(0, 7)})`]);
    askFor({
      title: t("history.mainline.title"),
      description: t(`history.mainline.${action}`),
      questions: [{ label: t("history.mainline.label"), initial: "1", options: Object.fromEntries(options) }],
      button: t("plan.preview"),
      submit: ([mainline], _, submitted) => propose({ action, target, mainline: Number(mainline) }, submitted),
    });
  });

/** What a commit's commands need to know of the repository. */
interface Surroundings {
  branch: string;
  chosen: Chosen;
  refs?: ListedRef[];
}

export const copyIds = (ids: readonly string[]): Command => ({
  id: "commit.copyId",
  label: ids.length > 1 ? t("history.copyIds", { count: ids.length }) : t("history.copyId"),
  run: () => copyText(ids.join("\n")),
});

const reset = (mode: "soft" | "mixed" | "hard", target: string, branch: string): Command => ({
  id: `commit.reset.${mode}`,
  label: t(`history.reset.${mode}`, { branch }),
  hint: t(`history.reset.${mode}Hint`),
  dangerous: mode === "hard",
  run: () => preview({ action: `reset_${mode}`, target }),
});

/** The commands that take exactly one commit. */
export function oneCommitMenu(target: string, isHead: boolean, { branch, chosen }: Surroundings): Command[][] {
  const start = { target, name: target.slice(0, 7) };
  const revert: Command = {
    id: "commit.revert",
    label: t("history.revert"),
    run: () => pick("revert", target),
  };
  const ofHead: Command[] = [
    {
      id: "commit.uncommit",
      label: t("history.uncommit"),
      run: uncommit,
    },
    revert,
  ];
  const ofAnother: Command[] = [
    {
      id: "commit.cherryPick",
      label: t("history.cherryPick", { branch }),
      run: () => pick("cherry_pick", target),
    },
    revert,
    ...joinCommands(start, branch),
    {
      id: "commit.checkout",
      label: t("history.checkout"),
      run: () => preview({ action: "checkout", target }),
    },
  ];
  return [
    isHead ? ofHead : ofAnother,
    [
      { id: "commit.newBranch", label: `${t("branches.new")}…`, run: () => newBranch(start) },
      { id: "commit.newTag", label: `${t("branches.newTag")}…`, run: () => newTag(start) },
    ],
    [
      ...surgeryCommands(target),
      {
        id: "commit.rebaseFrom",
        label: t("rebase.fromHere"),
        keys: "Mod+Shift+R",
        run: () => startRebase(target),
      },
      {
        id: "commit.amendInto",
        label: t("history.amendInto"),
        whyDisabled: whyNothingChosen(chosen),
        run: () => preview({ action: "amend_into", target, ...chosen.content }),
      },
    ],
    [
      {
        id: "commit.compare",
        label: t("history.compare.with", { branch }),
        whyDisabled: isHead && t("why.isHead"),
        run: () => compareWithHead(target),
      },
      {
        id: "commit.browse",
        label: t("files.browse"),
        run: () => browse(target),
      },
      savePatchCommand([target]),
    ],
    [reset("soft", target, branch), reset("mixed", target, branch), reset("hard", target, branch)],
    [{ ...explainCommit(target), id: "commit.explain" }],
  ];
}

const shownRefs = 5;

/** The menu of one row of History. */
export function commitMenu(row: HistoryRow, remotes: string[], surroundings: Surroundings): MenuItem[][] {
  const listed = (label: NamedRef) =>
    surroundings.refs?.find(({ kind, name }) => kind === label.kind && name === label.name) ?? label;
  const refs = row.labels.slice(0, shownRefs).map((ref) => ({
    id: `ref.${ref.kind}.${ref.name}`,
    label: ref.name,
    menu: refMenu(listed(ref as NamedRef), surroundings.branch, remotes),
  }));
  const bisect = { id: "bisect", label: t("bisect.title"), menu: [markCommands(row.id)] };
  return [refs, ...oneCommitMenu(row.id, row.isHead, surroundings), [bisect, copyIds([row.id])]];
}

/** The commands on what is selected in History, or with nothing selected there, on HEAD. */
export function selectedCommitGroup({ status, selection, chosen }: CommandContext) {
  const selected = commitsOf(selection) ?? (status?.head ? only(status.head) : undefined);
  if (!selected) return { title: "", commands: [] };

  const { current, keys } = selected;
  const hasSeveral = keys.length > 1;
  const branch = status?.branch || "HEAD";
  const ofOne = [
    ...oneCommitMenu(current, current === status?.head, { branch, chosen }).flat(),
    ...markCommands(current),
  ];
  const ofSeveral = hasSeveral ? rangeMenu(keys, branch).flat() : [];
  const others = ofOne.filter(({ id }) => !ofSeveral.some((command) => command.id === id));
  return {
    title: hasSeveral
      ? t("count.commits", { count: keys.length })
      : t("commands.commitGroup", { id: current.slice(0, 7) }),
    commands: [...ofSeveral, ...disableAll(others, hasSeveral && t("why.severalCommits")), copyIds(keys)],
  };
}
