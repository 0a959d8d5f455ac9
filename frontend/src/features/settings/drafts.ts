import { create } from "zustand";
import type { Connection } from "../../api/types";
import { type SettingsPage, settingsPages, show, useLayout } from "../../state/layout";

/** What waits for a Save button, by page. A page has a draft only while it differs from what is saved. */
interface Drafts extends Partial<Record<SettingsPage, unknown>> {
  assistant?: Connection;
  secrets?: string;
  recovery?: { include: string; exclude: string };
}

export const useDrafts = create<Drafts>(() => ({}));

export const unsavedPages = (drafts: Drafts) => settingsPages.filter((page) => drafts[page] !== undefined);

export const discardDrafts = () => useDrafts.setState({}, true);

/** Forgets a draft that was saved, unless more was typed meanwhile. */
export function forgetSaved(page: SettingsPage, saved: unknown) {
  if (useDrafts.getState()[page] === saved) useDrafts.setState({ [page]: undefined });
}

// A repository that is opened from outside closes every dialog. Only the user may give up a draft.
useLayout.subscribe(({ dialog }) => {
  if (dialog !== "settings" && unsavedPages(useDrafts.getState()).length > 0) show({ dialog: "settings" });
});
