import { create } from "zustand";
import { onLeaveRepository } from "../api/call";

export type View = "work" | "conflicts" | "timeline";

interface Layout {
  view: View;
  assistant: boolean;
  gitLog: boolean;
  dialog?: "settings" | "stashes";
}

/** What the window shows. */
export const useLayout = create<Layout>(() => ({ view: "work", assistant: false, gitLog: false }));

export const show = (change: Partial<Layout>) => useLayout.setState(change);

onLeaveRepository(() => show({ view: "work", dialog: undefined }));
