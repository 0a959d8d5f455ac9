import { t } from "i18next";
import { showInbox } from "../state/inbox";
import type { View } from "../state/layout";
import { focusOn, show } from "../state/layout";
import type { SidebarRoom } from "../state/room";
import { revealRef } from "../state/selection";
import type { Command } from "../ui/command";
import type { CommandContext } from "./context";
import { diffCommands } from "./diff";
import { whyNoCommits } from "./reasons";
import { scopeCommands } from "./scope";

const goTo = (pane: string, view: View, place: string, keys: string): Command => ({
  id: `view.${pane}`,
  label: t("commands.goTo", { place }),
  keys,
  run: () => focusOn(pane, { view }),
});

const withSidebar = ({ hasRoom }: SidebarRoom, isShown: boolean) =>
  hasRoom ? { sidebar: isShown } : { sidebarAnyway: isShown };

const viewWithSidebar = (current: View) => (current === "review" ? current : "work");

export const viewCommands = ({ layout, sidebar, scope, status, diffDisplay }: CommandContext): Command[] => [
  {
    id: "view.sidebar",
    label: t(sidebar.isShown ? "sidebar.hide" : "sidebar.show"),
    keys: "Mod+Shift+B",
    run: () => {
      const view = viewWithSidebar(layout.view);
      show({ view, ...withSidebar(sidebar, !sidebar.isShown || layout.view !== view) });
    },
  },
  {
    id: "view.refs",
    label: t("commands.goTo", { place: t("sidebar.place") }),
    keys: "Mod+0",
    run: () => focusOn("refs", { view: viewWithSidebar(layout.view), ...withSidebar(sidebar, true) }),
  },
  goTo("changes", "work", t("changes.title"), "Mod+1"),
  goTo("history", "work", t("history.title"), "Mod+2"),
  goTo("diff", "work", t("diff.title"), "Mod+3"),
  goTo("files", "files", t("files.title"), "Mod+4"),
  goTo("review", "review", t("review.title"), "Mod+5"),
  goTo("timeline", "timeline", t("timeline.title"), "Mod+6"),
  {
    id: "history.search",
    label: t("history.search"),
    keys: "Mod+Shift+F",
    run: () => focusOn("search", { view: "work", searching: true }),
  },
  ...scopeCommands(scope).flat(),
  {
    id: "history.showHead",
    label: t("history.showHead"),
    whyDisabled: whyNoCommits(status),
    run: () => revealRef("HEAD"),
  },
  {
    id: "history.reflog",
    label: `${t("reflog.title")}…`,
    run: () => show({ dialog: "reflog" }),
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
