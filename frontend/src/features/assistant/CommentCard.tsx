import { useTranslation } from "react-i18next";
import { changeTurn, type Turn } from "../../api/chat";
import { beginThread } from "../../api/review";
import type { OfferedComment } from "../../api/types";
import { FaultNotice } from "../../components/FaultNotice";
import card from "../../components/PlanCard.module.css";
import { useTask } from "../../state/useTask";
import { Button } from "../../ui/Button";
import styles from "./Assistant.module.css";

interface Props {
  turn: Turn;
  position: number;
  comment: OfferedComment;
}

/** A comment on offer. Keeping it makes it a draft in the review, and never sends it. */
export function CommentCard({ turn: { question, fates }, position, comment }: Props) {
  const { t } = useTranslation();
  const { path, line, version, code, text } = comment;
  const decide = (fate: "kept" | "dropped") =>
    changeTurn(question.id, (turn) => ({ fates: { ...turn.fates, [position]: fate } }));
  const keep = useTask(async () => {
    await beginThread(question.review ?? {}, { path, line, endLine: line, version }, text);
    decide("kept");
  });
  const fate = fates?.[position];
  if (fate === "dropped") return null;
  return (
    <article className={`stack ${card.card}`} aria-label={t("assistant.comment.title", { path, line })}>
      <bdi className="clip muted small">{`${path}:${line}`}</bdi>
      <code className={`selectable ${styles.code}`}>{code.trim()}</code>
      <p className={`selectable ${styles.description}`}>{text}</p>
      {keep.fault && <FaultNotice fault={keep.fault} />}
      {fate ? (
        <p className="muted small">{t("assistant.comment.kept")}</p>
      ) : (
        <div className="row">
          <Button disabled={keep.isRunning} onClick={keep.start}>
            {t("assistant.comment.keep")}
          </Button>
          <Button look="quiet" disabled={keep.isRunning} onClick={() => decide("dropped")}>
            {t("assistant.comment.drop")}
          </Button>
        </div>
      )}
    </article>
  );
}
