import { t } from "i18next";
import { Bot } from "lucide-react";
import type { HistoryRow } from "../../api/types";
import styles from "./History.module.css";

const colors = 6;

/** The same address always has the same colour. */
function colorOf(email: string) {
  const sum = [...email.toLowerCase()].reduce((total, letter) => total + letter.charCodeAt(0), 0);
  return `var(--lane-${(sum % colors) + 1})`;
}

/** Who wrote a commit. An agent that had a part in it is named in their place. */
export function Author({ row, isOwn, showsName }: { row: HistoryRow; isOwn: boolean; showsName: boolean }) {
  const { author, email, agent } = row;
  const name = agent || (isOwn ? t("history.you") : author);
  const title = agent ? t("history.withAgent", { author, agent }) : `${author} <${email}>`;
  return (
    <span className={styles.author} data-named={showsName} title={title}>
      {agent ? (
        <Bot className={styles.agent} role="img" aria-label={t("history.byAgent")} />
      ) : (
        <span className={styles.avatar} style={{ color: colorOf(email) }} data-initial={[...name][0]} />
      )}
      {showsName && <span className="clip muted small">{name}</span>}
    </span>
  );
}
