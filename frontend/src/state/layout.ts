import { flushSync } from "react-dom";
import { create } from "zustand";
import { onLeaveRepository } from "../api/call";
import { useChat } from "../api/chat";
import { remember } from "../api/stored";

export type View = "work" | "review" | "files" | "conflicts" | "timeline";

export const settingsPages = ["general", "recovery", "assistant", "agents", "secrets"] as const;

export type SettingsPage = (typeof settingsPages)[number];

export interface Layout {
  view: View;
  assistant: boolean;
  gitLog: boolean;
  sidebar: boolean;
  /** Set once the user has asked for the sidebar although the window has little room. */
  sidebarAnyway?: boolean;
  /** What History shows in a worktree that has no scope of its own yet. Only earlier versions set it. */
  onlyHead: boolean;
  /** The commit form is open although there is nothing to commit. */
  composing?: boolean;
  /** The bars that open above a pane's content. */
  searching?: boolean;
  finding?: boolean;
  filtering?: boolean;
  /** What was last looked for in a commit or a review. */
  sought?: string;
  /** The recovery point that the Timeline shows, if not its newest. */
  point?: string;
  /** At most one dialog or picker is open. */
  dialog?: "settings" | "stashes" | "remotes" | "reflog" | "palette" | "branches" | "repositories";
  settingsPage: SettingsPage;
  /** The ref whose log, or the stash that, its dialog starts with. */
  subject?: string;
}

/** What the window shows. */
export const useLayout = create<Layout>(() => ({
  view: "work",
  assistant: false,
  gitLog: false,
  sidebar: true,
  onlyHead: false,
  settingsPage: "general",
}));

remember(useLayout, "layout", ({ view, assistant, gitLog, sidebar, onlyHead }) => ({
  view,
  assistant,
  gitLog,
  sidebar,
  onlyHead,
}));

// The Review view has taken the place of this one.
useLayout.subscribe(({ view }) => (view as string) === "worktrees" && show({ view: "review" }));

export const show = (change: Partial<Layout>) => useLayout.setState(change);

export const showSettings = (settingsPage: SettingsPage) => show({ dialog: "settings", settingsPage });

export const closeDialog = () => show({ dialog: undefined, subject: undefined });

/** Shows something, and then moves the keyboard to the element that has this `data-focus`. */
export function focusOn(name: string, change: Partial<Layout> = { view: "work" }) {
  flushSync(() => show(change));
  const find = () => document.querySelector<HTMLElement>(`[data-focus="${name}"]`);
  const place = find();
  if (place) return enter(place);

  // A view's code may still be loading.
  const loading = new MutationObserver(() => {
    const loaded = find();
    if (loaded) enter(loaded);
  });
  loading.observe(document.body, { childList: true, subtree: true });
  document.addEventListener("focusin", () => loading.disconnect(), { once: true });
}

function enter(place: HTMLElement) {
  place.focus();

  // A pane's first list may still be loading. It gets the focus when it comes, unless that has moved on.
  // Until then its progress is found first, which cannot take the focus, so a later list does not get it.
  const firstList = () => place.querySelector<HTMLElement>("[role=grid], figure, [data-progress]");
  const enterList = () => document.activeElement === place && firstList()?.focus();
  const loading = new MutationObserver(enterList);
  loading.observe(place, { childList: true, subtree: true });
  place.addEventListener("blur", () => loading.disconnect(), { once: true });
  enterList();
}

onLeaveRepository(() =>
  show({
    view: "work",
    dialog: undefined,
    point: undefined,
    searching: false,
    finding: false,
    sought: undefined,
    filtering: false,
    composing: false,
  }),
);

// A quick action can start from any menu.
useChat.subscribe((now, before) => now.running && now.running !== before.running && show({ assistant: true }));
