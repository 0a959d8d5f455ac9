import { Bot, Ellipsis, GitPullRequest } from "lucide-react";
import { useTranslation } from "react-i18next";
import { openWebPage } from "../../api/desktop";
import { faultOf } from "../../api/fault";
import { handCheck, useBoard, usePullDetails } from "../../api/pulls";
import type { PullDetails, Review } from "../../api/types";
import { askToMerge, askToPublish, catchUp } from "../../commands/pullReview";
import { pullMenu, subjectOf } from "../../commands/pulls";
import { FaultNotice } from "../../components/FaultNotice";
import { OutcomeIcon, PullMarks } from "../../components/PullMarks";
import { attempt } from "../../state/activity";
import { type Subject, startReview } from "../../state/reviewing";
import { Button, IconButton } from "../../ui/Button";
import { Badge } from "../../ui/Feedback";
import { DropdownMenu } from "../../ui/Menu";
import styles from "./PullBar.module.css";

interface Props {
  review: Review;
  subject: Subject;
}

/** The pull request of what is being reviewed, as it was last read. */
export function PullBar({ review, subject }: Props) {
  const { t } = useTranslation();
  const board = useBoard();
  const { data, error } = usePullDetails(subject.pull);
  const pull = data?.pullRequest ?? board?.open.find(({ number }) => number === subject.pull);
  if (!board || !pull) return error && <FaultNotice fault={faultOf(error)} />;
  const isOpen = pull.state === "open";
  const hasNewCommits = isOpen && !review.branch && review.head !== pull.commit;
  const isBehind =
    isOpen && Boolean(review.branch) && ![review.head, ...review.commits.map(({ id }) => id)].includes(pull.commit);
  const checks = (data?.checks ?? []).map(({ name, url, outcome }) => ({
    id: `pull.check.${name}`,
    label: `${name}: ${t(outcome === "success" ? "pulls.passed" : outcome === "failure" ? "pulls.failed" : "pulls.pending")}`,
    whyDisabled: !url && t("why.noPage"),
    run: () => openWebPage(url),
  }));
  return (
    <section aria-label={t("pulls.one")} className={styles.bar}>
      <div className="row">
        <GitPullRequest size={14} className="muted" />
        <span className="muted">#{pull.number}</span>
        <bdi className="clip strong">{pull.title}</bdi>
        <PullMarks pull={pull} />
        {pull.draft && <Badge tone="info">{t("pulls.draft")}</Badge>}
        {!isOpen && <Badge tone="info">{t(pull.state === "merged" ? "worktrees.merged" : "pulls.closed")}</Badge>}
        <span className="fill muted small">{`${pull.author} · ${pull.head} → ${pull.base}`}</span>
        {isBehind && <Badge tone="warning">{t("pulls.differs")}</Badge>}
        {hasNewCommits && <Button onClick={() => startReview(subjectOf(board, pull))}>{t("pulls.newCommits")}</Button>}
        {pull.state === "merged" && pull.base === board.about.trunk && (
          <Button onClick={() => catchUp(review.branch)}>{t("pulls.catchUp")}</Button>
        )}
        {isOpen && <Button onClick={() => askToPublish(review, pull)}>{t("pulls.publish")}</Button>}
        {isOpen && <Button onClick={() => askToMerge(review, pull, board)}>{t("pulls.merge")}</Button>}
        <DropdownMenu groups={[...pullMenu(board, pull), checks]}>
          <IconButton label={t("pulls.more")}>
            <Ellipsis />
          </IconButton>
        </DropdownMenu>
      </div>
      {error && <FaultNotice fault={faultOf(error)} />}
      {pull.body && (
        <details>
          <summary className="muted small">{t("pulls.about")}</summary>
          <p className="selectable" dir="auto">
            {pull.body}
          </p>
        </details>
      )}
      {data && <Failures review={review} subject={subject} checks={data.checks} />}
    </section>
  );
}

function Failures({ review, subject, checks }: Props & Pick<PullDetails, "checks">) {
  const { t } = useTranslation();
  return checks
    .filter(({ outcome }) => outcome === "failure")
    .map(({ name, summary, outcome }, index) => (
      <div key={index} className="row">
        <OutcomeIcon outcome={outcome} />
        <bdi className="clip">{name}</bdi>
        <span className="fill muted small">{summary}</span>
        <Button
          whyDisabled={!review.branch && t("why.noAgent")}
          onClick={() => attempt(t("review.sending"), () => handCheck(subject, name))}
        >
          <Bot size={14} />
          {t("pulls.hand")}
        </Button>
      </div>
    ));
}
