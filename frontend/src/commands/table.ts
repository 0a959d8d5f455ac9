import { t } from "i18next";
import type { Command } from "../ui/command";
import { assistantCommands } from "./assistant";
import { changeCommands } from "./changes";
import { selectedCommitGroup } from "./commits";
import type { CommandContext } from "./context";
import { generalCommands } from "./general";
import { pullCommands } from "./pulls";
import { branchCommands } from "./refs";
import { repositoryCommands } from "./repository";
import { reviewCommands } from "./review";
import { tabCommands } from "./tabs";
import { upkeepCommands } from "./upkeep";
import { viewCommands } from "./view";

/** One title of the menu. */
export interface CommandGroup {
  id: string;
  title: string;
  commands: Command[];
}

const fileGroup = (hasRepository: boolean, ofTabs: Command[] = []): CommandGroup => ({
  id: "file",
  title: t("commands.file"),
  commands: generalCommands(hasRepository, ofTabs),
});

/** The commands while no repository is open. */
export const welcomeTable = (): CommandGroup[] => [fileGroup(false)];

/** Every command of an open repository. The palette, the menu, the toolbar and the keys all read this. */
export function commandTable(context: CommandContext): CommandGroup[] {
  const groups = [
    fileGroup(true, tabCommands(context.tabs)),
    { id: "view", title: t("commands.view"), commands: viewCommands(context) },
    { id: "changes", title: t("changes.title"), commands: changeCommands(context) },
    { id: "repository", title: t("commands.repository"), commands: repositoryCommands(context) },
    {
      id: "branch",
      title: t("branches.branch"),
      commands: [...branchCommands(context), ...upkeepCommands(context), ...pullCommands(context)],
    },
    { id: "commit", ...selectedCommitGroup(context) },
    { id: "review", title: t("review.title"), commands: reviewCommands(context) },
    { id: "assistant", title: t("assistant.title"), commands: assistantCommands(context) },
  ];
  return groups.filter((group) => group.commands.length > 0);
}

export const commandsOf = (table: CommandGroup[]) => table.flatMap((group) => group.commands);
