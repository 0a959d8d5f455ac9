import { useTranslation } from "react-i18next";
import type { PreviewRow } from "../api/types";
import { named } from "../locales/i18n";
import { CommitLine } from "./CommitLine";
import { Badge, type Tone } from "./Feedback";
import styles from "./PreviewGraph.module.css";

const tones: Record<string, Tone> = { dropped: "error", conflict: "warning", rewritten: "info" };

interface Props {
  title: string;
  rows: PreviewRow[];
  /** Says whose commits are dropped, where they may be a colleague's. */
  namesAuthors?: boolean;
}

export function PreviewGraph({ title, rows, namesAuthors }: Props) {
  const { t } = useTranslation();
  return (
    <section className={styles.graph} aria-label={title}>
      <h3>{title}</h3>
      <ul>
        {rows.length === 0 && <li className="muted">{t("history.none.title")}</li>}
        {rows.map(({ commit, fate, omitted }) => (
          <li key={commit.id}>
            <CommitLine
              row={commit}
              hollow={Boolean(fate)}
              text={omitted ? t("approval.omitted", { count: omitted }) : undefined}
            />
            {namesAuthors && fate === "dropped" && !omitted && (
              <span className={`clip muted small ${styles.author}`}>{commit.author}</span>
            )}
            {fate && <Badge tone={tones[fate] ?? "good"}>{named("fate", fate)}</Badge>}
          </li>
        ))}
      </ul>
    </section>
  );
}
