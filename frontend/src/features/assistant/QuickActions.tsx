import { useTranslation } from "react-i18next";
import { askAssistant } from "../../api/chat";
import { useSync } from "../../api/sync";
import { Button } from "../../ui/Button";
import { useChosen } from "../../ui/checks";
import type { MenuItem } from "../../ui/Menu";
import { useSelectedFile, useSelection } from "../../ui/selection";
import styles from "./Assistant.module.css";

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

/** Only those that apply now are shown. */
export function QuickActions() {
  return (
    <div className={styles.actions}>
      {useQuickActions()
        .filter((action) => !action.disabled)
        .map(({ label, run }) => (
          <Button key={label} onClick={run}>
            {label}
          </Button>
        ))}
    </div>
  );
}
