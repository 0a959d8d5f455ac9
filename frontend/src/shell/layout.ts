import { create } from "zustand";
import { onLeaveRepository } from "../api/call";
import type { SettingsPage } from "../features/settings/SettingsDialog";

export type View = "work" | "conflicts" | "timeline";

interface Layout {
  view: View;
  assistant: boolean;
  gitLog: boolean;
  dialog?: "settings" | "stashes";
  settingsPage: SettingsPage;
}

/** What the window shows. */
export const useLayout = create<Layout>(() => ({
  view: "work",
  assistant: false,
  gitLog: false,
  settingsPage: "general",
}));

export const show = (change: Partial<Layout>) => useLayout.setState(change);

export const showSettings = (settingsPage: SettingsPage) => show({ dialog: "settings", settingsPage });

onLeaveRepository(() => show({ view: "work", dialog: undefined }));
