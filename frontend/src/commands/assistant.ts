import { t } from "i18next";
import { askAssistant, startNewChat } from "../api/chat";
import { attempt } from "../state/activity";
import type { Chosen } from "../state/checks";
import type { Command, WhyDisabled } from "../ui/command";
import type { CommandContext } from "./context";
import { whyNoRemote, whyNothingChosen, whyNotOneFile } from "./reasons";

const kinds = ["commit_message", "split_commits", "explain_commit", "explain_diff", "analyse_sync"] as const;

type QuickAction = (typeof kinds)[number];

export const isQuickAction = (id: string) => kinds.some((kind) => id === `assistant.${kind}`);

const ask = (kind: QuickAction, about: { commit?: string; path?: string }, whyDisabled?: WhyDisabled): Command => ({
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

/** The questions that need no typing. */
function quickActions(context: CommandContext): Command[] {
  const { selection, path, chosen, sync } = context;
  const about = { commit: selection.commit, path };
  return [
    ask("commit_message", about, whyNothingChosen(chosen)),
    ask("split_commits", about, whyNotSplit(chosen)),
    ask("explain_commit", about, whyNotOneCommit(context)),
    ask("explain_diff", about, whyNotOneDiff(context)),
    ask("analyse_sync", about, whyNoRemote(sync)),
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
