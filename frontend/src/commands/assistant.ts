import { t } from "i18next";
import { useTranslation } from "react-i18next";
import { askAssistant } from "../api/chat";
import { useSync } from "../api/sync";
import { useChosen } from "../state/checks";
import { useSelectedFile, useSelection } from "../state/selection";
import type { MenuItem } from "../ui/Menu";

export const explainCommit = (commit: string): MenuItem => ({
  label: t("assistant.actions.explain_commit"),
  run: () => askAssistant({ kind: "explain_commit", commit }),
});

/** Without a commit, the change is uncommitted. */
export const explainDiff = ({ commit, path }: { commit?: string; path?: string }): MenuItem => ({
  label: t("assistant.actions.explain_diff"),
  disabled: !path,
  run: () => askAssistant({ kind: "explain_diff", commit, path }),
});

export function useQuickActions(): MenuItem[] {
  const { t } = useTranslation();
  const { commit, base } = useSelection();
  const path = useSelectedFile().comparison?.file.path;
  const { changes, content } = useChosen();
  const hasRemote = Boolean(useSync().data?.sync.remotes.length);
  const actions = [
    ["commit_message", changes.length > 0],
    ["split_commits", changes.length > 1 && !content.staged],
    ["explain_commit", commit && !base],
    ["explain_diff", path && !base],
    ["analyse_sync", hasRemote],
  ] as const;
  return actions.map(([kind, applies]) => ({
    label: t(`assistant.actions.${kind}`),
    disabled: !applies,
    run: () => askAssistant({ kind, commit, path }),
  }));
}
