import type { TFunction } from "i18next";
import { Bot, Check, Folder, FolderGit2, TriangleAlert } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useStatus } from "../../api/changes";
import { shortName } from "../../api/refs";
import { useStandings } from "../../api/review";
import type { Standing, Worktree } from "../../api/types";
import { agentName, named } from "../../locales/i18n";
import { secondsOf, shortAge } from "../../locales/time";
import { Badge } from "../../ui/Feedback";
import { splitPath } from "../../ui/File";
import { useNow } from "../../ui/useNow";
import styles from "./Sidebar.module.css";

/** Who is at work there, and what it is doing. */
function agentFacts(t: TFunction, { agent, ask }: Standing, now: number) {
  if (ask) return [agentName(agent?.agent ?? ask.agent), t("sidebar.asks")];
  return agent && [agentName(agent.agent), named("activity", agent.activity), shortAge(secondsOf(agent.time), now)];
}

export function WorktreeRow({ worktree }: { worktree: Worktree }) {
  const { t } = useTranslation();
  const now = useNow();
  const { path, branch, current, missing } = worktree;
  const ownChanges = useStatus().data?.changes.length;
  const standing = useStandings()?.find((other) => other.path === path);
  const uncommitted = current ? ownChanges : standing?.uncommitted;
  const ofAgent = standing && agentFacts(t, standing, now);

  // The user's own work is no news to them.
  const isOthers = standing !== undefined && (!current || Boolean(ofAgent));
  const isMerged = standing?.merged && !uncommitted;
  const isReviewed = isOthers && standing.changed > 0 && standing.unviewed === 0;
  const work = [
    isReviewed && t("sidebar.reviewed"),
    !isReviewed && uncommitted && t("sidebar.uncommitted", { count: uncommitted }),
    isOthers && !isReviewed && !standing.merged && standing.ahead && t("count.commits", { count: standing.ahead }),
    isOthers && standing.active && shortAge(standing.active, now),
  ];
  const facts = [current && t("worktrees.current"), missing && t("branches.missing"), ...(ofAgent ?? work)];

  function renderMark() {
    if (isMerged) return <Check className={styles.done} role="img" aria-label={t("worktrees.merged")} />;
    if (!isOthers) return null;
    if (standing.unviewed > 0) return <Badge tone="new">{t("sidebar.new", { count: standing.unviewed })}</Badge>;
    if (standing.answers > 0) return <Badge tone="new">{t("sidebar.answers", { count: standing.answers })}</Badge>;
    return isReviewed && <Check className={styles.done} role="img" aria-label={t("sidebar.reviewed")} />;
  }

  const Place = current ? Folder : FolderGit2;
  return (
    <>
      {ofAgent ? <Bot className={styles.agent} /> : <Place />}
      <span className={`fill ${styles.lines}`} title={path}>
        <span className="row">
          <bdi className={`fill ${current ? "strong" : ""}`} aria-current={current}>
            {shortName(branch) || splitPath(path).name}
          </bdi>
          {Boolean(standing?.conflicts.length) && (
            <TriangleAlert className={styles.warning} role="img" aria-label={t("worktrees.willConflict")} />
          )}
          {renderMark()}
        </span>
        <span className="clip muted small">{facts.filter(Boolean).join(" · ")}</span>
      </span>
    </>
  );
}
