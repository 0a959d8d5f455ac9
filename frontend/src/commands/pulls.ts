import i18next, { t } from "i18next";
import { ask } from "../api/assistant";
import { hasMovedOn } from "../api/call";
import { copyText, openWebPage } from "../api/desktop";
import { FaultError } from "../api/fault";
import { afterRun, propose, readPreview } from "../api/plans";
import { knownBoard, pullOf, readDetails, refreshPulls } from "../api/pulls";
import { knownTrunk, shortName } from "../api/refs";
import { knownSettings } from "../api/settings";
import { fetchRemotes } from "../api/sync";
import type { Answer, Board, PullRequest } from "../api/types";
import { attempt } from "../state/activity";
import { askFor, closeForm } from "../state/form";
import { type Subject, startReview } from "../state/reviewing";
import type { Command } from "../ui/command";
import { disableAll } from "../ui/command";
import type { CommandContext } from "./context";
import { askToConnect, forgeCommands } from "./forge";
import { newWorktree } from "./worktrees";

/** A branch of the forge's repository, as it is known here. */
export const onForge = (board: Board, branch: string) => `${board.place?.remote}/${branch}`;

/** A local branch brings its worktree and its agent along. Any other is reviewed with no checkout. */
export const subjectOf = (board: Board, { number, commit, base }: PullRequest): Subject => ({
  target: board.branches?.[number] ?? commit,
  base: onForge(board, base),
  pull: number,
});

export function reviewPull(pull: PullRequest) {
  const board = knownBoard();
  if (!board) return;
  if (board.branches?.[pull.number]) return startReview(subjectOf(board, pull));
  return attempt(t("pulls.fetching"), async (signal) => {
    const { pullRequest } = await readDetails(pull.number, signal);
    if (!hasMovedOn(signal)) startReview(subjectOf(board, pullRequest));
  });
}

/** A fork's branch may have any name, even main. */
const checkOut = (board: Board, { number, fork, head }: PullRequest) =>
  attempt(t("pulls.fetching"), async (signal) => {
    if (board.branches?.[number]) return newWorktree(head);
    const { commit } = (await readDetails(number, signal)).pullRequest;
    if (!fork) await fetchRemotes(true, signal);
    if (!hasMovedOn(signal))
      return fork ? newWorktree(`pr/${number}`, commit) : newWorktree(head, onForge(board, head));
  });

export const pullMenu = (board: Board, pull: PullRequest): Command[][] => [
  [
    { id: "pull.review", label: t("review.this"), run: () => reviewPull(pull) },
    { id: "pull.worktree", label: t("pulls.inWorktree"), run: () => checkOut(board, pull) },
  ],
  [
    { id: "pull.browse", label: t("pulls.browse"), run: () => openWebPage(pull.url) },
    { id: "pull.copy", label: t("pulls.copyLink"), run: () => copyText(pull.url) },
  ],
];

async function describe(range: string, text: string, signal: AbortSignal) {
  let answer: Answer | undefined;
  const question = { id: "", kind: "describe_pull_request", commit: range, text, language: i18next.language };
  const keep = (newer: Answer) => {
    answer = newer;
  };
  await ask(question, keep, signal);
  const draft = answer?.parts.findLast((part) => part.draft)?.draft;
  if (answer?.error) throw new FaultError(answer.error);
  return draft && !signal.aborted ? `${draft.summary}\n\n${draft.description}` : text;
}

/** The form starts with what the operation would write by itself: the commits, and the repository's template. */
export const askToOpen = (target: string) =>
  attempt(t("common.loading"), async (reading) => {
    const board = knownBoard();
    if (!board?.isConnected) return askToConnect();
    await Promise.all([refreshPulls(reading), fetchRemotes(true, reading)]);
    const [usual] = (await readPreview({ action: "pr_open", target }, reading)).posts ?? [];
    if (hasMovedOn(reading)) return;
    const write = ([onto = "", text = ""]: string[], signal: AbortSignal) =>
      describe(`${onForge(board, onto.trim())}..${target}`, text, signal);
    askFor({
      title: t("pulls.openTitle", { name: shortName(target) }),
      description: t("pulls.openText"),
      questions: [
        { label: t("pulls.into"), initial: usual?.where.values.other },
        {
          label: t("pulls.description"),
          initial: usual?.text,
          rows: 12,
          writer: knownSettings()?.assistant.model ? { label: t("pulls.write"), write } : undefined,
        },
      ],
      toggle: t("pulls.isReady"),
      button: t("plan.preview"),
      staysUntilRun: true,
      async submit([onto, message], isReady, signal) {
        afterRun(await propose({ action: "pr_open", target, onto, message, draft: !isReady }, signal), closeForm);
      },
    });
  });

const openStack = (target: string) =>
  attempt(t("common.previewing"), async (signal) => {
    if (!knownBoard()?.isConnected) return askToConnect();
    await fetchRemotes(true, signal);
    await propose({ action: "pr_open_stack", target }, signal);
  });

/** Whether a local branch, given its full name, could get a pull request. */
export const canOpen = (board: Board | undefined, branch: string) =>
  Boolean(board?.place) &&
  !pullOf(board, branch) &&
  shortName(branch) !== (board?.about.trunk || shortName(knownTrunk() ?? ""));

/** `branch` is a full name. */
export function openingCommands(board: Board | undefined, branch: string): Command[] {
  const pull = pullOf(board, branch);
  const commands = [
    {
      id: "pull.open",
      label: `${t("pulls.open")}…`,
      whyDisabled: pull && t("why.hasPull", { number: pull.number }),
      run: () => askToOpen(branch),
    },
    { id: "pull.openStack", label: t("pulls.openStack"), run: () => openStack(branch) },
  ];
  return disableAll(commands, !board?.place && t("why.noForge"));
}

export const pullCommands = ({ board, status }: CommandContext): Command[] => [
  ...disableAll(openingCommands(board, `refs/heads/${status?.branch}`), !status?.branch && t("why.noBranch")),
  ...forgeCommands(board),
];
