import { Check, X } from "lucide-react";
import { lazy, memo, Suspense } from "react";
import { useTranslation } from "react-i18next";
import type { Step } from "../../api/types";
import { named, say } from "../../locales/i18n";
import { FaultNotice, Progress, Spinner } from "../../ui/Feedback";
import { PlanCard } from "../../ui/PlanCard";
import styles from "./Assistant.module.css";
import { type Turn, useChat } from "./chat";

// The Markdown parser is a third of the program's script, and start-up does not need it.
const Markdown = lazy(async () => ({ default: (await import("./Markdown")).Markdown }));

export function Transcript() {
  const { t } = useTranslation();
  const turns = useChat((chat) => chat.turns);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <div className={styles.transcript} role="log" aria-label={t("assistant.conversation")} tabIndex={0}>
      <div className="stack">
        {turns.map((turn) => (
          <Exchange key={turn.id} turn={turn} />
        ))}
      </div>
    </div>
  );
}

const Exchange = memo(function Exchange({ turn: { question, answer } }: { turn: Turn }) {
  const { t } = useTranslation();
  const isStopped = answer.error?.code === "cancelled";
  return (
    <>
      <p className={`selectable ${styles.question}`}>{question}</p>
      {answer.parts.map(({ text, step, planId }, position) => (
        <Suspense key={position} fallback={<p>{text}</p>}>
          {text && <Markdown text={text} />}
          {step && <StepLine step={step} />}
          {planId && <PlanCard id={planId} />}
        </Suspense>
      ))}
      {!answer.done && <Progress label={t("assistant.thinking")} />}
      {isStopped && <p className="muted small">{t("assistant.stopped")}</p>}
      {answer.error && !isStopped && <FaultNotice fault={answer.error} />}
    </>
  );
});

function StepLine({ step: { tool, subject, done, error } }: { step: Step }) {
  return (
    <div className={styles.step} data-failed={Boolean(error)}>
      {error ? <X size={14} /> : done ? <Check size={14} /> : <Spinner />}
      <span>
        {named("step", tool, { subject })}
        {error && ` — ${say(error.message)}`}
      </span>
    </div>
  );
}
