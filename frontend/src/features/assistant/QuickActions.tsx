import { useTranslation } from "react-i18next";
import { useStatus } from "../../api/changes";
import { askAssistant } from "../../api/chat";
import { useSync } from "../../api/sync";
import { Button } from "../../ui/Button";
import { isCheckable, useUnchecked } from "../../ui/commitDraft";
import { useSelectedFile, useSelection } from "../../ui/selection";
import styles from "./Assistant.module.css";

/** Only those that apply now are shown. */
export function QuickActions() {
  const { t } = useTranslation();
  const { commit } = useSelection();
  const path = useSelectedFile().comparison?.file.path;
  const unchecked = useUnchecked();
  const checked =
    useStatus().data?.changes.filter((change) => isCheckable(change) && !unchecked.has(change.path)).length ?? 0;
  const hasRemote = Boolean(useSync().data?.sync.remotes.length);
  const actions = [
    ["commit_message", checked > 0],
    ["split_commits", checked > 1],
    ["explain_commit", commit],
    ["explain_diff", path],
    ["analyse_sync", hasRemote],
  ] as const;
  return (
    <div className={styles.actions}>
      {actions.map(
        ([kind, applies]) =>
          applies && (
            <Button key={kind} onClick={() => askAssistant({ kind, commit, path })}>
              {t(`assistant.actions.${kind}`)}
            </Button>
          ),
      )}
    </div>
  );
}
