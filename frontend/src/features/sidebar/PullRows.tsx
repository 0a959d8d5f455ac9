import { GitPullRequest, GitPullRequestDraft, Plug, TriangleAlert } from "lucide-react";
import { useTranslation } from "react-i18next";
import { pullOf, useBoard } from "../../api/pulls";
import type { PullRequest } from "../../api/types";
import { hostOf } from "../../commands/forge";
import { PullMarks } from "../../components/PullMarks";
import { say } from "../../locales/i18n";
import { shortAge } from "../../locales/time";
import { Badge } from "../../ui/Feedback";
import { useNow } from "../../ui/useNow";
import styles from "./Sidebar.module.css";

export function PullRow({ pull }: { pull: PullRequest }) {
  const { t } = useTranslation();
  const user = useBoard()?.about.user ?? "";
  return (
    <>
      {pull.draft ? <GitPullRequestDraft role="img" aria-label={t("pulls.draft")} /> : <GitPullRequest />}
      <bdi className="fill" title={`${pull.title}\n${pull.author}: ${pull.head} → ${pull.base}`}>
        {pull.title}
      </bdi>
      {pull.reviewers?.includes(user) && <Badge tone="new">{t("pulls.forYou")}</Badge>}
      <span className="muted small">#{pull.number}</span>
    </>
  );
}

/** Stands beside a local branch, given its full name, if that has a pull request. */
export function BranchPull({ branch }: { branch: string }) {
  const pull = pullOf(useBoard(), branch);
  if (!pull) return null;
  return (
    <>
      <span className="muted small">#{pull.number}</span>
      <PullMarks pull={pull} />
    </>
  );
}

/** Offers to connect, or says that the list could not be read. */
export function ForgeRow() {
  const { t } = useTranslation();
  const now = useNow();
  const { place, problem, read, isConnected } = useBoard() ?? {};
  if (!place) return null;
  if (!isConnected || !problem) {
    return (
      <>
        <Plug />
        <span className="fill muted">{t("pulls.connectHost", { host: hostOf(place) })}…</span>
      </>
    );
  }
  return (
    <>
      <TriangleAlert className={styles.warning} />
      <span className="fill muted" title={say(problem.message)}>
        {read ? t("pulls.old", { age: shortAge(read, now) }) : t("pulls.unread")}
      </span>
    </>
  );
}
