import { t } from "i18next";
import { openIn } from "../api/changes";
import { copyText } from "../api/desktop";
import { attempt } from "../state/activity";
import { browse } from "../state/selection";
import type { Command } from "../ui/command";
import { disableAll } from "../ui/command";
import { preview } from "./operate";
import { whyNotOneFile } from "./reasons";

/** With no path, it opens the worktree. */
export const openCommand = (tool: "editor" | "terminal" | "folder", path?: string, worktree?: string): Command => ({
  id: `open.${tool}`,
  label: t(`open.${tool}`),
  run: () => attempt(t("welcome.opening"), () => openIn(tool, path, worktree)),
});

export function openCommands(paths: string[]): Command[] {
  const [path] = paths;
  const commands = [openCommand("editor", path), openCommand("terminal", path), openCommand("folder", path)];
  return disableAll(commands, whyNotOneFile(paths));
}

export const copyPaths = (paths: string[]): Command => ({
  id: "file.copyPath",
  label: paths.length > 1 ? t("files.copyPaths", { count: paths.length }) : t("files.copyPath"),
  run: () => copyText(paths.join("\n")),
});

const showHistory = (paths: string[], commit?: string): Command => ({
  id: "file.history",
  label: t("files.historyAndBlame"),
  whyDisabled: whyNotOneFile(paths),
  run: () => browse(commit, paths[0]),
});

/** A file that a commit deletes is restored as it was just before. */
export const restoreCommand = (paths: string[], commit: string, isDeleted = false): Command => ({
  id: "file.restore",
  label: t(isDeleted ? "files.restoreDeleted" : "files.restore"),
  whyDisabled: whyNotOneFile(paths),
  run: () => preview({ action: "file_restore", target: isDeleted ? `${commit}^` : commit, path: paths[0] }),
});

/** What can be done with any files, of a commit or on disk. */
export const fileMenu = (paths: string[], commit?: string, isDeleted = false): Command[][] => [
  openCommands(paths),
  commit ? [restoreCommand(paths, commit, isDeleted)] : [],
  [showHistory(paths, commit), copyPaths(paths)],
];
