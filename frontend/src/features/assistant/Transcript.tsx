import { Check, CircleSlash, RotateCw, X } from "lucide-react";
import { Fragment, memo } from "react";
import { useTranslation } from "react-i18next";
import { askAssistant, type Turn, useChat } from "../../api/chat";
import { hasStarted, latestOf, usePlans } from "../../api/plans";
import type { Answer, ToolUse } from "../../api/types";
import { AnswerState, Markdown, SentButton } from "../../components/Answer";
import { PlanCard } from "../../components/PlanCard";
import { named, say } from "../../locales/i18n";
import { joined } from "../../state/commitDraft";
import { Button, IconButton } from "../../ui/Button";
import { CopyButton } from "../../ui/CopyButton";
import { Spinner } from "../../ui/Feedback";
import styles from "./Assistant.module.css";
import { CommentCard } from "./CommentCard";
import { DraftCard } from "./DraftCard";
import { Tail } from "./Tail";

export function Transcript() {
  const { t } = useTranslation();
  const turns = useChat((chat) => chat.turns);
  const restarted = useChat((chat) => chat.restarted);
  return (
    <Tail role="log" aria-label={t("assistant.conversation")} reveal={turns.length}>
      <div className={`stack ${styles.transcript}`}>
        {restarted?.by && <PlanCard id={restarted.by} />}
        {restarted && <p className="muted small">{t("assistant.restarted")}</p>}
        {turns.map((turn) => (
          <Exchange key={turn.question.id} turn={turn} isLast={turn === turns.at(-1)} />
        ))}
      </div>
    </Tail>
  );
}

/** The kinds of question that a person may take for an order. */
const canChange = ["chat", "take_reading", "split_commits"];

const Exchange = memo(function Exchange({ turn, isLast }: { turn: Turn; isLast: boolean }) {
  const { t } = useTranslation();
  const { question, answer } = turn;
  const words = answer.parts.flatMap(({ text, draft }) => text ?? (draft ? joined(draft) : [])).join("\n\n");
  const about = {
    commit: question.commit?.slice(0, 7) ?? "",
    path: question.path ?? "",
    name: question.work?.name ?? "",
  };
  const hasNoPlan = canChange.includes(question.kind) && !answer.parts.some(({ planId }) => planId);
  // Retry replaces the turn, which would hide what its plan has done.
  const hasRun = usePlans((plans) =>
    answer.parts.flatMap(({ planId }) => latestOf(plans, planId) ?? []).some(hasStarted),
  );
  return (
    <>
      <p className={`selectable ${styles.question}`}>{question.text || named("question", question.kind, about)}</p>
      {answer.parts.map(({ text, toolUse, planId, draft, comment }, position) => (
        <Fragment key={position}>
          {text && <Markdown text={text} links={answer.links} />}
          {toolUse && <ToolUseLine use={toolUse} />}
          {planId && <PlanCard id={planId} />}
          {draft && <DraftCard draft={draft} isDone={answer.done} />}
          {comment && <CommentCard turn={turn} position={position} comment={comment} />}
        </Fragment>
      ))}
      {isLast && answer.done && <Readings answer={answer} />}
      <AnswerState answer={answer} />
      {answer.done && hasNoPlan && (
        <p className={styles.unchanged}>
          <CircleSlash size={13} />
          {t("assistant.unchanged")}
        </p>
      )}
      {answer.done && (
        <div className={styles.tools}>
          {words && <CopyButton text={words} iconOnly />}
          {isLast && !hasRun && (
            <IconButton label={t("assistant.retry")} onClick={() => askAssistant(question)}>
              <RotateCw size={14} />
            </IconButton>
          )}
          <SentButton answer={answer} />
        </div>
      )}
    </>
  );
});

/** What the user may have meant. Pressing one makes its plan. */
function Readings({ answer }: { answer: Answer }) {
  const { t } = useTranslation();
  const readings = answer.parts.flatMap(({ reading }) => reading ?? []);
  if (readings.length === 0) return null;
  return (
    <fieldset className={`stack ${styles.readings}`}>
      <legend className="muted small">{t("assistant.readings")}</legend>
      {readings.map(({ id, title }) => (
        <Button key={id} onClick={() => askAssistant({ kind: "take_reading", reading: id, text: say(title) })}>
          {say(title)}
        </Button>
      ))}
    </fieldset>
  );
}

function ToolUseLine({ use: { tool, subject, done, failed, error } }: { use: ToolUse }) {
  const { t } = useTranslation();
  const progress = done ? <Check size={14} /> : <Spinner />;
  const name = named("step", tool, { subject });
  return (
    <div className={styles.step} data-failed={Boolean(failed)}>
      {failed ? <X size={14} /> : progress}
      <span>
        {name === tool ? t("assistant.unknownStep") : name}
        {failed && ` — ${error ? say(error.message) : t("assistant.stepFailed")}`}
      </span>
    </div>
  );
}
