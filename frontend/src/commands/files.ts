import { t } from "i18next";
import { openIn } from "../api/changes";
import { copyText } from "../api/desktop";
import { attempt } from "../state/activity";
import { browse } from "../state/selection";
import type { MenuItem } from "../ui/Menu";

/** With no path, they open the worktree. */
export const openItems = (path?: string): MenuItem[] =>
  (["editor", "terminal", "folder"] as const).map((tool) => ({
    label: t(`open.${tool}`),
    run: () => attempt(t("welcome.opening"), () => openIn(tool, path)),
  }));

export const fileItems = (path: string, commit?: string): MenuItem[][] => [
  openItems(path),
  [
    { label: t("files.historyAndBlame"), run: () => browse(commit, path) },
    { label: t("files.copyPath"), run: () => copyText(path) },
  ],
];
