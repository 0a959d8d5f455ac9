import { t } from "i18next";
import { showInbox } from "../state/inbox";
import type { View } from "../state/layout";
import { focusOn, show } from "../state/layout";
import type { Command } from "../ui/command";
import type { CommandContext } from "./context";
import { diffCommands } from "./diff";

const goTo = (pane: string, view: View, place: string, keys: string): Command => ({
  id: `view.${pane}`,
  label: t("commands.goTo", { place }),
  keys,
  run: () => focusOn(pane, { view }),
});

export const viewCommands = ({ layout, diffDisplay }: CommandContext): Command[] => [
  goTo("changes", "work", t("changes.title"), "Mod+1"),
  goTo("history", "work", t("history.title"), "Mod+2"),
  goTo("diff", "work", t("diff.title"), "Mod+3"),
  goTo("files", "files", t("files.title"), "Mod+4"),
  goTo("worktrees", "worktrees", t("worktrees.title"), "Mod+5"),
  goTo("timeline", "timeline", t("timeline.title"), "Mod+6"),
  {
    id: "history.search",
    label: t("history.search"),
    keys: "Mod+Shift+F",
    run: () => focusOn("search", { view: "work", searching: true }),
  },
  {
    id: "history.onlyHead",
    label: t(layout.onlyHead ? "commands.allBranches" : "commands.currentBranch"),
    run: () => show({ onlyHead: !layout.onlyHead }),
  },
  ...diffCommands(diffDisplay),
  {
    id: "view.assistant",
    label: t("assistant.title"),
    keys: "Mod+J",
    run: () => focusOn("assistant", { assistant: !layout.assistant }),
  },
  {
    id: "view.inbox",
    label: t("inbox.title"),
    keys: "Mod+I",
    run: () => showInbox(true),
  },
  {
    id: "view.gitLog",
    label: t("log.title"),
    run: () => show({ gitLog: !layout.gitLog }),
  },
];
