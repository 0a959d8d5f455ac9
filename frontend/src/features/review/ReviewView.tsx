import { useEffect, useRef } from "react";
import { useTranslation } from "react-i18next";
import { Panel } from "react-resizable-panels";
import { faultOf } from "../../api/fault";
import { useStandings } from "../../api/review";
import { FaultNotice } from "../../components/FaultNotice";
import { Split } from "../../components/Split";
import { Unloaded } from "../../components/Unloaded";
import { mostPressing, type Subject, useReviewing } from "../../state/reviewing";
import { Divider, keepsItsSize } from "../../ui/Pane";
import { Header } from "./Header";
import { Outline } from "./Outline";
import { PullBar } from "./PullBar";
import styles from "./Review.module.css";
import { Scroll } from "./Scroll";
import { useFollowedPull } from "./useFollowedPull";
import { useShownReview } from "./useShownReview";

/** All the work of a worktree, a branch or a range. */
export function ReviewView() {
  const { t } = useTranslation();
  const subject = useReviewing((state) => state.subject);
  const standings = useStandings(true);
  const hasGone = Boolean(subject?.worktree) && standings?.every(({ path }) => path !== subject?.worktree);
  useEffect(() => {
    if (standings && (!subject || hasGone)) {
      useReviewing.setState({ subject: { worktree: mostPressing(standings)?.path } }, true);
    }
  }, [standings, subject, hasGone]);

  return (
    <section aria-label={t("review.title")} className={styles.view} tabIndex={-1} data-focus="review">
      {subject && !hasGone ? (
        <Page key={JSON.stringify({ ...subject, pull: undefined })} subject={subject} />
      ) : (
        <Unloaded />
      )}
    </section>
  );
}

function Page({ subject }: { subject: Subject }) {
  const lastInView = useRef("");
  const { query, shown, latest, held } = useShownReview(subject, lastInView);
  const standing = useStandings(true)?.find(({ path }) => path === shown?.worktree?.path);
  useFollowedPull(subject, shown);
  if (!shown || !latest) return <Unloaded query={query} />;
  return (
    <>
      <Header review={shown} subject={subject} standing={standing} held={held} />
      <PullBar review={shown} subject={subject} />
      {query.error && <FaultNotice fault={faultOf(query.error)} />}
      <Split className="fill" panels={["outline", "changes"]}>
        <Panel id="outline" defaultSize={290} minSize={180} {...keepsItsSize}>
          <Outline review={latest} shown={shown} subject={subject} standing={standing} />
        </Panel>
        <Divider />
        <Panel id="changes" minSize={240} className={styles.changes}>
          <Scroll
            review={shown}
            subject={subject}
            onLastInView={(path) => {
              lastInView.current = path;
            }}
          />
        </Panel>
      </Split>
    </>
  );
}
