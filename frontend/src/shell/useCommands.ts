import { useTranslation } from "react-i18next";
import { useSession } from "../api/call";
import { useStatus } from "../api/changes";
import { startNewChat } from "../api/chat";
import { useSituation } from "../api/conflicts";
import { quit } from "../api/desktop";
import { useNextUndo } from "../api/plans";
import { setLanguage, setTheme } from "../api/settings";
import { useSync } from "../api/sync";
import { useQuickActions } from "../commands/assistant";
import { changeItems, selectionMenu } from "../commands/changes";
import { useCommitMenu } from "../commands/commits";
import { useDiffCommands } from "../commands/diff";
import { openItems } from "../commands/files";
import { operate, preview } from "../commands/operate";
import { askWhatToCompare, newRefItems, refMenu } from "../commands/refs";
import { addingItems } from "../commands/repositories";
import { syncActions } from "../commands/sync";
import { askToSavePoint, purgeItem } from "../commands/timeline";
import { languages } from "../locales/i18n";
import { attempt } from "../state/activity";
import { isCheckable, setChecked } from "../state/checks";
import { startAmend } from "../state/commitDraft";
import { useCommitRequest } from "../state/commitRequest";
import { askForIdentity } from "../state/identity";
import { showInbox } from "../state/inbox";
import { focusOn, show, showSettings, useLayout } from "../state/layout";
import { useSelectedFile, useSelection } from "../state/selection";
import { useSyncing } from "../state/syncing";
import type { MenuItem } from "../ui/Menu";

export interface CommandGroup {
  title: string;
  items: MenuItem[];
}

/** The commands that need no repository. */
export function useGeneralCommands(): CommandGroup {
  const { t } = useTranslation();
  const save = (label: string, change: () => Promise<unknown>) => ({
    label,
    run: () => attempt(t("settings.saving"), change),
  });
  const isOpen = useSession((session) => Boolean(session.repository));
  return {
    title: t("commands.file"),
    items: [
      ...addingItems(),
      {
        label: t("commands.switchRepository"),
        keys: "Mod+T",
        disabled: !isOpen,
        run: () => show({ dialog: "repositories" }),
      },
      { label: t("commands.palette"), keys: "Mod+K", run: () => show({ dialog: "palette" }) },
      { label: `${t("settings.title")}…`, keys: "Mod+,", run: () => showSettings("general") },
      ...(["light", "dark", "system"] as const).map((theme) =>
        save(t("commands.theme", { name: t(`settings.themes.${theme}`) }), () => setTheme(theme)),
      ),
      ...Object.entries(languages).map(([tag, name]) => save(t("commands.language", { name }), () => setLanguage(tag))),
      { label: t("commands.quit"), keys: "Mod+Q", run: quit },
    ],
  };
}

function useViewCommands(): MenuItem[] {
  const { t } = useTranslation();
  const { assistant, gitLog, onlyHead } = useLayout();
  const goTo = (place: string, keys: string, run: () => void) => ({ label: t("commands.goTo", { place }), keys, run });
  return [
    goTo(t("changes.title"), "Mod+1", () => focusOn("changes")),
    goTo(t("history.title"), "Mod+2", () => focusOn("history")),
    goTo(t("diff.title"), "Mod+3", () => focusOn("diff")),
    goTo(t("files.title"), "Mod+4", () => focusOn("files", { view: "files" })),
    goTo(t("worktrees.title"), "Mod+5", () => focusOn("worktrees", { view: "worktrees" })),
    goTo(t("timeline.title"), "Mod+6", () => focusOn("timeline", { view: "timeline" })),
    {
      label: t("history.search"),
      keys: "Mod+Shift+F",
      run: () => focusOn("search", { view: "work", searching: true }),
    },
    {
      label: t(onlyHead ? "commands.allBranches" : "commands.currentBranch"),
      run: () => show({ onlyHead: !onlyHead }),
    },
    ...useDiffCommands(),
    { label: t("assistant.title"), keys: "Mod+J", run: () => focusOn("assistant", { assistant: !assistant }) },
    { label: t("inbox.title"), keys: "Mod+I", run: () => showInbox(true) },
    { label: t("log.title"), run: () => show({ gitLog: !gitLog }) },
  ];
}

function useChangeCommands(): MenuItem[] {
  const { t } = useTranslation();
  const status = useStatus().data;
  const all = status?.changes.filter(isCheckable) ?? [];
  const commit = useCommitRequest();
  const { comparison } = useSelectedFile();
  const selected = all.filter((change) => !comparison?.to && change.path === comparison?.file.path);
  const check = (on: boolean) => () =>
    setChecked(
      all.map((change) => change.path),
      on,
    );
  return [
    { label: t("commands.writeMessage"), keys: "Mod+L", run: () => focusOn("summary") },
    { label: t("commands.commit"), keys: "Mod+Enter", disabled: !commit, run: () => commit && operate(commit) },
    { label: t("commit.amend"), disabled: !status?.head, run: () => status && startAmend(status) },
    { label: t("changes.checkAll"), run: check(true) },
    { label: t("commands.uncheckAll"), run: check(false) },
    { label: t("changes.filter"), run: () => focusOn("filter", { view: "work", filtering: true }) },
    ...changeItems("all", all),
    ...selectionMenu(selected).slice(0, 2).flat(),
    { label: `${t("stashes.title")}…`, run: () => show({ dialog: "stashes" }) },
  ];
}

function useRepositoryCommands(): MenuItem[] {
  const { t } = useTranslation();
  const sync = useSync().data?.sync;
  const isBusy = useSyncing((syncing) => syncing.isBusy);
  const canUndo = Boolean(useNextUndo().data);
  const stop = useSituation().data?.stop;
  const status = useStatus().data;
  const canSync = sync && !isBusy && (sync.step !== "none" || (status?.branch && status.head));
  const { next, menu = [] } = canSync ? syncActions(sync) : {};
  const step = (label: string, run: () => void) => ({ label, disabled: !stop, run });
  return [
    { label: t("commands.undo"), keys: "Mod+Z", disabled: !canUndo, run: () => preview({ action: "undo" }) },
    { label: `${t("timeline.saveTitle")}…`, run: askToSavePoint },
    purgeItem(),
    { label: t("commands.sync"), keys: "Mod+Shift+S", disabled: !next, run: next },
    ...menu.flat(),
    step(t("commands.continue"), () => operate({ action: "continue" })),
    step(t("conflicts.skip"), () => preview({ action: "skip" })),
    step(t("conflicts.abort"), () => preview({ action: "abort" })),
    { label: t("remotes.manage"), run: () => show({ dialog: "remotes" }) },
    { label: t("identity.open"), run: askForIdentity },
    { label: t("commands.updateSubmodules"), run: () => preview({ action: "submodule_update" }) },
    ...openItems().map((item, i) => ({ ...item, keys: ["Mod+Shift+E", "Mod+Shift+T"][i] })),
  ];
}

/** Every action, for the palette, the menus and the keyboard. Those of a commit are for the selected one. */
export function useCommands(): CommandGroup[] {
  const { t } = useTranslation();
  const status = useStatus().data;
  const branch = status?.branch || "HEAD";
  const id = useSelection((selection) => selection.commit) ?? status?.head;
  const ofCommit = useCommitMenu(id ? { id, isHead: id === status?.head, labels: [] } : undefined);
  const branchItems = [
    { label: t("commands.switchBranch"), keys: "Mod+B", run: () => show({ dialog: "branches" }) },
    ...newRefItems(branch),
    ...(refMenu({ kind: "branch", name: branch }, branch, []).at(-1) ?? []),
    { label: `${t("history.compare.title")}…`, run: () => askWhatToCompare(status?.upstream ?? "") },
  ];
  const newChat = { label: t("assistant.newChat"), run: () => attempt(t("assistant.newChat"), startNewChat) };
  return [
    useGeneralCommands(),
    { title: t("commands.view"), items: useViewCommands() },
    { title: t("changes.title"), items: useChangeCommands() },
    { title: t("commands.repository"), items: useRepositoryCommands() },
    { title: t("branches.branch"), items: branchItems },
    { title: t("commands.commitGroup", { id: id?.slice(0, 7) }), items: ofCommit.flat() },
    { title: t("assistant.title"), items: [...useQuickActions(), newChat] },
  ];
}
