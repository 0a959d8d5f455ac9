import type { TFunction } from "i18next";
import { Bot, Check, Pencil, Trash2, UserRound } from "lucide-react";
import { use, useCallback, useState } from "react";
import { useTranslation } from "react-i18next";
import { handThread } from "../../api/pulls";
import { replyTo, resolveThread, rewriteDraft } from "../../api/review";
import type { ReviewComment, Spot, Thread } from "../../api/types";
import { replyOnForge, resolveOnForge } from "../../commands/pullReview";
import { agentName, named } from "../../locales/i18n";
import { fullDate, secondsOf, shortAge } from "../../locales/time";
import { attempt } from "../../state/activity";
import { useReviewing } from "../../state/reviewing";
import { setText, useWriting } from "../../state/writing";
import { Button, IconButton } from "../../ui/Button";
import { FlowContext } from "../../ui/diff/flow";
import { Badge } from "../../ui/Feedback";
import { useNow } from "../../ui/useNow";
import { CommentBox } from "./CommentBox";
import styles from "./Thread.module.css";

/** An answer that comes to a thread above the view must not push down what is being read. */
function useKeepsPlace() {
  const scroller = use(FlowContext)?.scroller;
  return useCallback(
    (card: HTMLElement) => {
      let height = card.offsetHeight;
      const observer = new ResizeObserver(() => {
        const view = scroller?.current;
        const growth = card.offsetHeight - height;
        height += growth;
        if (view && card.getBoundingClientRect().bottom - growth < view.getBoundingClientRect().top)
          view.scrollTop += growth;
      });
      observer.observe(card);
      return () => observer.disconnect();
    },
    [scroller],
  );
}

function linesOf(t: TFunction, first = 0, last = first) {
  return last > first ? t("review.lines", { first, last }) : t("review.line", { first });
}

function placeOf(t: TFunction, { outdated, originalLine, line, endLine }: Thread, isInPlace: boolean) {
  if (outdated) return originalLine ? t("review.wasOnLine", { line: originalLine }) : t("review.fileGone");
  return line > 0 && (!isInPlace || endLine > line) ? linesOf(t, line, endLine) : "";
}

/** All its text is shown as it was written, and never as markup. */
export function ThreadCard({ thread, isInPlace }: { thread: Thread; isInPlace: boolean }) {
  const { t } = useTranslation();
  const { id, comments, code, resolved, outdated } = thread;
  const [isOpened, setOpened] = useState(false);
  const keepsPlace = useKeepsPlace();
  const pull = useReviewing(({ subject }) => (thread.isPublished ? subject?.pull : undefined));
  const resolve = (isResolved: boolean) =>
    pull ? resolveOnForge(pull, id, isResolved) : attempt(t("settings.saving"), () => resolveThread(id, isResolved));
  const reply = (text: string) => (pull ? replyOnForge(pull, id, text) : replyTo(id, text));
  const isOnlyDrafts = comments.every(({ state }) => state === "draft");
  const hasDraft = comments.some(({ state }) => state === "draft");
  const showsAll = !resolved || isOpened;

  return (
    <article ref={keepsPlace} className={styles.card} aria-label={t("review.thread")}>
      {resolved && (
        <div className="row">
          <Badge tone="good">{t("review.resolved")}</Badge>
          <span className="fill muted">{!isOpened && comments[0]?.text}</span>
          <Button look="quiet" aria-expanded={isOpened} onClick={() => setOpened(!isOpened)}>
            {t("common.show")}
          </Button>
          <Button look="quiet" onClick={() => resolve(false)}>
            {t("review.reopen")}
          </Button>
        </div>
      )}
      {showsAll && code.length > 0 && (outdated || !isInPlace) && <pre className={styles.code}>{code.join("\n")}</pre>}
      {showsAll &&
        comments.map((comment, index) => (
          <Comment
            key={comment.id}
            thread={thread}
            comment={comment}
            place={index === 0 ? placeOf(t, thread, isInPlace) : ""}
            isAnswered={comments.slice(index).some(({ agent }) => agent)}
          />
        ))}
      {!resolved && !isOnlyDrafts && (
        <CommentBox boxKey={id} label={t("review.reply")} isSmall publishes={Boolean(pull)} onAdd={reply}>
          {pull && <HandButton id={id} />}
          {(!pull || thread.path) && (
            <Button whyDisabled={hasDraft && t("why.hasDraft")} onClick={() => resolve(true)}>
              <Check size={14} />
              {t("review.resolve")}
            </Button>
          )}
        </CommentBox>
      )}
    </article>
  );
}

function HandButton({ id }: { id: string }) {
  const { t } = useTranslation();
  const hasBranch = useReviewing(({ shown }) => Boolean(shown?.branch));
  const hand = () => attempt(t("review.sending"), () => handThread(useReviewing.getState().subject ?? {}, id));
  return (
    <Button whyDisabled={!hasBranch && t("why.noAgent")} onClick={hand}>
      <Bot size={14} />
      {t("pulls.hand")}
    </Button>
  );
}

interface CommentProps {
  thread: Thread;
  comment: ReviewComment;
  place: string;
  isAnswered: boolean;
}

function Comment({
  thread,
  comment: { id, agent, author, text, time, state, fixed },
  place,
  isAnswered,
}: CommentProps) {
  const { t } = useTranslation();
  const now = useNow();
  const isDraft = state === "draft";
  const isEditing = useWriting(({ texts }) => texts[id] !== undefined);
  const rewrite = (changed: string) => rewriteDraft(thread.id, id, changed);
  if (isEditing && isDraft) {
    return <CommentBox boxKey={id} label={t("review.comment")} onAdd={rewrite} onClose={() => setText(id)} />;
  }

  function edit() {
    setText(id, text);
    useWriting.setState({ opened: id });
  }

  const progress = state === "delivered" && isAnswered ? "answered" : state;
  return (
    <div>
      <div className={`row ${styles.byline}`}>
        {agent ? <Bot className={styles.agent} /> : <UserRound className={styles.person} />}
        <bdi className="clip strong">{agent ? agentName(agent) : author || t("history.you")}</bdi>
        <span className="clip muted small" title={fullDate(secondsOf(time))}>
          {[shortAge(secondsOf(time), now), place].filter(Boolean).join(" · ")}
        </span>
        {author && <Badge tone="info">{t(thread.isPublished ? "pulls.onForge" : "pulls.handed")}</Badge>}
        {place && thread.outdated && <Badge tone="info">{t("review.outdated")}</Badge>}
        {progress && <Badge tone={isDraft ? "warning" : "info"}>{named("progress", progress)}</Badge>}
        {fixed && <Badge tone="new">{t("review.saysFixed")}</Badge>}
        <span className="fill" />
        {isDraft && (
          <>
            <IconButton label={t("review.edit")} onClick={edit}>
              <Pencil size={13} />
            </IconButton>
            <IconButton label={t("review.delete")} onClick={() => attempt(t("settings.saving"), () => rewrite(""))}>
              <Trash2 size={13} />
            </IconButton>
          </>
        )}
      </div>
      <p className={`selectable ${styles.text}`} dir="auto">
        {text}
      </p>
    </div>
  );
}

interface NewProps {
  boxKey: string;
  spot: Spot;
  onAdd: (text: string) => Promise<unknown>;
  onClose: () => void;
}

export function NewThread({ spot, ...box }: NewProps) {
  const { t } = useTranslation();
  const place = [
    spot.path || t("review.whole"),
    spot.line && linesOf(t, spot.line, spot.endLine),
    spot.removed && t("review.asRemoved"),
  ];
  return (
    <div className={styles.card}>
      <CommentBox label={t("review.comment")} hint={place.filter(Boolean).join(" · ")} {...box} />
    </div>
  );
}
