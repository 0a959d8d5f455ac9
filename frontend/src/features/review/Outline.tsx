import { Bot } from "lucide-react";
import { useTranslation } from "react-i18next";
import { dismissAsk } from "../../api/review";
import type { Review, Standing } from "../../api/types";
import { agentName } from "../../locales/i18n";
import { attempt } from "../../state/activity";
import { isNew, type Subject, showSince, useReviewing } from "../../state/reviewing";
import { Button } from "../../ui/Button";
import { DismissButton } from "../../ui/Feedback";
import { Bar } from "../../ui/Pane";
import { Files } from "./Files";
import styles from "./Review.module.css";
import { Steps } from "./Steps";

interface Props {
  /** The work as it is now. */
  review: Review;
  /** What the scroll has, which may be behind. */
  shown: Review;
  subject: Subject;
  standing?: Standing;
}

/** The files, and the turns and commits that changed them. */
export function Outline({ review, shown, subject, standing }: Props) {
  const { t } = useTranslation();
  const since = useReviewing((state) => Boolean(state.since));
  const isWhole = useReviewing(({ angle }) => !angle);
  const { ask } = review;
  return (
    <div className={styles.outline}>
      <Bar>
        <Button look="quiet" aria-pressed={isWhole && !since} onClick={() => showSince(false)}>
          {t("review.all")}
        </Button>
        <Button look="quiet" aria-pressed={isWhole && since} onClick={() => showSince(true)}>
          {t("review.since")}
          {isWhole && ` · ${review.files.filter(isNew).length}`}
        </Button>
      </Bar>
      <Files review={review} shown={shown} standing={standing} />
      {ask && (
        <div className={styles.ask}>
          <div className="row">
            <Bot className={styles.agent} />
            <span className="fill strong">{t("review.asks", { name: agentName(ask.agent) })}</span>
            <DismissButton onClick={() => attempt(t("settings.saving"), () => dismissAsk(subject))} />
          </div>
          {ask.summary && (
            // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
            <blockquote className="selectable small" tabIndex={0}>
              {ask.summary}
            </blockquote>
          )}
        </div>
      )}
      <Steps review={review} standing={standing} />
    </div>
  );
}
