import { create } from "zustand";
import { onLeaveRepository } from "../api/call";
import { useChat } from "../api/chat";
import type { SettingsPage } from "../features/settings/SettingsDialog";
import { useSelection } from "../ui/selection";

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

// A quick action can start from any menu, and a link can be followed from any view.
useChat.subscribe((now, before) => now.running && now.running !== before.running && show({ assistant: true }));
useSelection.subscribe(({ revealed }) => revealed && show({ view: "work" }));
