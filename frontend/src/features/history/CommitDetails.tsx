import { useTranslation } from "react-i18next";
import { useCommit } from "../../api/history";
import { fullDate } from "../../locales/time";
import { explainDiff } from "../../ui/explain";
import { Unloaded } from "../../ui/Feedback";
import { FileLabel, LineCounts, totalLines } from "../../ui/File";
import { List } from "../../ui/List";
import styles from "./History.module.css";

interface Props {
  id: string;
  selected?: string;
  onSelect: (path: string) => void;
}

export function CommitDetails({ id, selected, onSelect }: Props) {
  const { t } = useTranslation();
  const query = useCommit(id);
  if (!query.data) return <Unloaded query={query} />;
  const { commit, files } = query.data;
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <article className={`selectable ${styles.message}`} tabIndex={0} aria-label={t("history.message")}>
        <h3 className="strong">{commit.subject}</h3>
        <p className="muted small">
          <span title={commit.email}>{commit.author}</span> · {fullDate(commit.time)} ·{" "}
          <code title={commit.id}>{commit.id.slice(0, 7)}</code>
        </p>
        {commit.body && <p className={styles.body}>{commit.body}</p>}
      </article>
      <div className={`row muted small ${styles.summary}`}>
        <span className="fill">
          {t(commit.parents.length > 1 ? "history.mergedFiles" : "history.changedFiles", { count: files.length })}
        </span>
        <LineCounts {...totalLines(files)} />
      </div>
      {files.length > 0 && (
        <List
          key={id}
          label={t("history.files")}
          count={files.length}
          selected={selected ? files.findIndex((file) => file.path === selected) : 0}
          menu={[[explainDiff({ commit: id, path: selected ?? files[0]?.path })]]}
          onSelect={(index) => onSelect(files[index]?.path ?? "")}
          renderRow={(index) => files[index] && <FileLabel file={files[index]} />}
        />
      )}
    </>
  );
}
