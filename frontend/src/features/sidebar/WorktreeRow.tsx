import { Check, Folder, FolderGit2, TriangleAlert } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useStatus } from "../../api/changes";
import { shortName, useSurvey } from "../../api/refs";
import type { Worktree } from "../../api/types";
import { shortAge } from "../../locales/time";
import { splitPath } from "../../ui/File";
import { useNow } from "../../ui/useNow";
import styles from "./Sidebar.module.css";

export function WorktreeRow({ worktree }: { worktree: Worktree }) {
  const { t } = useTranslation();
  const now = useNow();
  const { path, branch, current, missing } = worktree;
  const ownChanges = useStatus().data?.changes.length;
  // A survey reads every worktree, which one that is alone has no need of.
  const state = useSurvey(!current).data?.worktrees.find((other) => other.path === path);
  const uncommitted = current ? ownChanges : state?.uncommitted;

  const facts = [
    current && t("worktrees.current"),
    missing && t("branches.missing"),
    uncommitted && t("sidebar.uncommitted", { count: uncommitted }),
    !current && state?.ahead && !state.merged && t("count.commits", { count: state.ahead }),
    !current && state?.active && shortAge(state.active, now),
  ];
  return (
    <>
      {current ? <Folder /> : <FolderGit2 />}
      <span className={`fill ${styles.lines}`} title={path}>
        <bdi className={`clip ${current ? "strong" : ""}`} aria-current={current}>
          {shortName(branch) || splitPath(path).name}
        </bdi>
        <span className="clip muted small">{facts.filter(Boolean).join(" · ")}</span>
      </span>
      {Boolean(state?.conflicts.length) && (
        <TriangleAlert className={styles.warning} role="img" aria-label={t("worktrees.willConflict")} />
      )}
      {state?.merged && !uncommitted && <Check className={styles.done} role="img" aria-label={t("worktrees.merged")} />}
    </>
  );
}
