import { Check, RotateCw, X } from "lucide-react";
import { Fragment, memo } from "react";
import { useTranslation } from "react-i18next";
import { askAssistant, type Turn, useChat } from "../../api/chat";
import type { ToolUse } from "../../api/types";
import { AnswerState, Markdown, SentButton } from "../../components/Answer";
import { PlanCard } from "../../components/PlanCard";
import { named, say } from "../../locales/i18n";
import { joined } from "../../state/commitDraft";
import { IconButton } from "../../ui/Button";
import { CopyButton } from "../../ui/CopyButton";
import { Spinner } from "../../ui/Feedback";
import styles from "./Assistant.module.css";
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

const Exchange = memo(function Exchange({ turn: { question, answer }, isLast }: { turn: Turn; isLast: boolean }) {
  const { t } = useTranslation();
  const words = answer.parts.flatMap(({ text, draft }) => text ?? (draft ? joined(draft) : [])).join("\n\n");
  const about = { commit: question.commit?.slice(0, 7) ?? "", path: question.path ?? "" };
  return (
    <>
      <p className={`selectable ${styles.question}`}>{question.text || named("question", question.kind, about)}</p>
      {answer.parts.map(({ text, toolUse, planId, draft }, position) => (
        <Fragment key={position}>
          {text && <Markdown text={text} links={answer.links} />}
          {toolUse && <ToolUseLine use={toolUse} />}
          {planId && <PlanCard id={planId} />}
          {draft && <DraftCard draft={draft} isDone={answer.done} />}
        </Fragment>
      ))}
      <AnswerState answer={answer} />
      {answer.done && (
        <div className={styles.tools}>
          {words && <CopyButton text={words} iconOnly />}
          {isLast && (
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

function ToolUseLine({ use: { tool, subject, done, error } }: { use: ToolUse }) {
  const progress = done ? <Check size={14} /> : <Spinner />;
  return (
    <div className={styles.step} data-failed={Boolean(error)}>
      {error ? <X size={14} /> : progress}
      <span>
        {named("step", tool, { subject })}
        {error && ` — ${say(error.message)}`}
      </span>
    </div>
  );
}
