import { t } from "i18next";
import { closeRepository, openTab } from "../api/repositories";
import { attempt, shownWorktree } from "../state/activity";
import type { View } from "../state/layout";
import { show, useLayout } from "../state/layout";
import type { Command } from "../ui/command";

/** The view that each tab was left in. */
const views = new Map<string, View>();

export const showTab = (path: string) =>
  attempt(t("welcome.opening"), async (signal) => {
    views.set(shownWorktree(), useLayout.getState().view);
    await openTab(path, signal);
    show({ view: views.get(path) ?? "work" });
  });

export const closeTab = (path: string) => attempt(t("tabs.closing"), () => closeRepository(path));

export function tabCommands(tabs: string[]): Command[] {
  const step = (name: "next" | "previous", by: number, keys: string): Command => ({
    id: `tabs.${name}`,
    label: t(`tabs.${name}`),
    keys,
    whyDisabled: tabs.length < 2 && t("why.oneRepository"),
    run: () => showTab(tabs.at((tabs.indexOf(shownWorktree()) + by) % tabs.length) ?? ""),
  });
  return [
    step("next", 1, "Mod+PageDown"),
    step("previous", -1, "Mod+PageUp"),
    { id: "tabs.close", label: t("tabs.close"), keys: "Mod+W", run: () => closeTab(shownWorktree()) },
  ];
}
