import { t } from "i18next";
import { type Asked, askAssistant, startNewChat } from "../api/chat";
import { attempt } from "../state/activity";
import type { Chosen } from "../state/checks";
import type { Command, WhyDisabled } from "../ui/command";
import type { CommandContext } from "./context";
import { whyNoRemote, whyNothingChosen, whyNotOneFile } from "./reasons";

const kinds = [
  "commit_message",
  "split_commits",
  "explain_commit",
  "explain_diff",
  "analyse_sync",
  "summarise_work",
  "suggest_comments",
] as const;

type QuickAction = (typeof kinds)[number];

export const isQuickAction = (id: string) => kinds.some((kind) => id === `assistant.${kind}`);

const ask = (kind: QuickAction, about: Omit<Asked, "kind">, whyDisabled?: WhyDisabled): Command => ({
  id: `assistant.${kind}`,
  label: t(`assistant.actions.${kind}`),
  whyDisabled,
  run: () => askAssistant({ kind, ...about }),
});

export const explainCommit = (commit: string) => ask("explain_commit", { commit });

/** Without a commit, the change is uncommitted. */
export const explainDiff = (paths: string[], commit?: string) =>
  ask("explain_diff", { commit, path: paths[0] }, whyNotOneFile(paths));

function whyNotSplit({ changes, content }: Chosen): WhyDisabled {
  if (content.staged) return t("why.asStaged");
  return changes.length < 2 && t("why.fewChecked");
}

function whyNotOneCommit({ selection }: CommandContext): WhyDisabled {
  if (selection.base) return t("why.comparing");
  if (selection.commits) return t("why.severalCommits");
  return !selection.commit && t("why.noCommitSelected");
}

function whyNotOneDiff({ selection, path }: CommandContext): WhyDisabled {
  if (selection.base) return t("why.comparing");
  if (selection.commits) return t("why.severalCommits");
  if (selection.files) return t("why.severalFiles");
  return !path && t("why.noFileSelected");
}

/** These go by what the page shows, which may be one turn or one commit of the work. */
function onReview({ reviewing: { shown, subject } = {} }: CommandContext): Command[] {
  const about = shown && {
    work: {
      name: shown.name,
      worktree: shown.worktree?.missing ? undefined : shown.worktree?.path,
      head: shown.head,
      ...shown.ends,
    },
    skip: shown.files.filter(({ generated }) => generated).map(({ path }) => path),
    review: subject,
  };
  const whyNot = shown ? shown.files.every(({ unchanged }) => unchanged) && t("why.noWork") : t("why.noReview");
  return [ask("summarise_work", about ?? {}, whyNot), ask("suggest_comments", about ?? {}, whyNot)];
}

/** The questions that need no typing. */
function quickActions(context: CommandContext): Command[] {
  const { selection, path, chosen, sync, isAmending } = context;
  const about = { commit: selection.commit, path };
  return [
    ask("commit_message", { ...about, isAmending }, !isAmending && whyNothingChosen(chosen)),
    ask("split_commits", about, whyNotSplit(chosen)),
    ask("explain_commit", about, whyNotOneCommit(context)),
    ask("explain_diff", about, whyNotOneDiff(context)),
    ask("analyse_sync", about, whyNoRemote(sync)),
    ...onReview(context),
  ];
}

export const assistantCommands = (context: CommandContext): Command[] => [
  ...quickActions(context),
  {
    id: "assistant.newChat",
    label: t("assistant.newChat"),
    whyDisabled: !context.hasChat && t("why.emptyChat"),
    run: () => attempt(t("assistant.newChat"), startNewChat),
  },
];
