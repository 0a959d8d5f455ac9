import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { type Asked, answerTo, noAnswer } from "../../api/chat";
import { AnswerState, Markdown, SentButton } from "../../components/Answer";
import { useDiffOptions } from "../../state/diffOptions";
import { Button } from "../../ui/Button";
import { DiffView } from "../../ui/diff/DiffView";
import styles from "./Conflicts.module.css";

interface Props {
  question: Asked;
  onAccept: (text: string) => void;
  onReject: () => void;
}

/** The assistant's resolution of one block. Accepting it edits the result, and writes nothing. */
export function Suggestion({ question, onAccept, onReject }: Props) {
  const { t } = useTranslation();
  const options = useDiffOptions();
  const [answer, setAnswer] = useState(noAnswer);
  useEffect(() => {
    const asking = new AbortController();
    setAnswer(noAnswer);
    void answerTo(question, (next) => asking.signal.aborted || setAnswer(next), asking.signal);
    return () => asking.abort();
  }, [question]);

  const text = answer.parts.find((part) => part.text)?.text;
  const resolution = answer.parts.find((part) => part.resolution)?.resolution;
  return (
    <section className={styles.suggestion} aria-label={t("conflicts.suggestion")}>
      <div className="stack">
        {text && <Markdown text={text} />}
        <AnswerState answer={answer} />
        <div className="row">
          <Button look="primary" disabled={!resolution} onClick={() => resolution && onAccept(resolution.text)}>
            {t("conflicts.accept")}
          </Button>
          <Button onClick={onReject}>{t(answer.done ? "conflicts.reject" : "assistant.stop")}</Button>
          <SentButton answer={answer} />
        </div>
      </div>
      {resolution && <DiffView diff={resolution.diff} label={t("conflicts.suggestion")} options={options} />}
    </section>
  );
}
