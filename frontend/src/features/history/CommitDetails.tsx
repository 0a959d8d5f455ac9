import { ArrowUpDown } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useCommit, useFilesBetween } from "../../api/history";
import type { FileChange } from "../../api/types";
import { explainDiff } from "../../commands/assistant";
import { fileMenu } from "../../commands/files";
import { Unloaded } from "../../components/Unloaded";
import { fullDate } from "../../locales/time";
import { focusOn } from "../../state/layout";
import { select, selectFiles } from "../../state/selection";
import { useShown } from "../../state/shown";
import { IconButton } from "../../ui/Button";
import { FileLabel, LineCounts, totalLines } from "../../ui/File";
import { List } from "../../ui/List";
import { only } from "../../ui/listSelection";
import { useListSelection } from "../../ui/useListSelection";
import styles from "./History.module.css";

export function CommitDetails({ id }: { id: string }) {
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
      <Files
        files={files}
        summary={t(commit.parents.length > 1 ? "history.mergedFiles" : "history.changedFiles", { count: files.length })}
      />
    </>
  );
}

export function ComparisonDetails({ from, to }: { from: string; to: string }) {
  const { t } = useTranslation();
  const query = useFilesBetween(from, to);
  const ends = [useCommit(from).data?.commit, useCommit(to).data?.commit];
  if (!query.data) return <Unloaded query={query} />;
  return (
    <>
      <div className={`row ${styles.message}`}>
        <div className="fill">
          {(["from", "to"] as const).map((end, i) => (
            <p key={end} className="clip">
              <span className="muted small">{t(`history.compare.${end}`)}</span> <code>{ends[i]?.id.slice(0, 7)}</code>{" "}
              {ends[i]?.subject}
            </p>
          ))}
        </div>
        <IconButton label={t("history.compare.swap")} onClick={() => select({ commit: from, base: to })}>
          <ArrowUpDown />
        </IconButton>
      </div>
      <Files files={query.data} summary={t("history.changedFiles", { count: query.data.length })} />
    </>
  );
}

function Files({ files, summary }: { files: FileChange[]; summary: string }) {
  const { t } = useTranslation();
  const { commit, base, path, files: several } = useShown();
  const selection = useListSelection(files, {
    keyOf: (file) => file.path,
    fallback: files[0],
    held: { value: several ?? (path ? only(path) : undefined), onChange: selectFiles },
  });
  const paths = selection.items.map((file) => file.path);
  return (
    <>
      <div className={`row muted small ${styles.summary}`}>
        <span className="fill">{summary}</span>
        <LineCounts {...totalLines(files)} />
      </div>
      {files.length > 0 && (
        <List
          key={commit}
          label={t("history.files")}
          count={files.length}
          selection={selection}
          menu={[base ? [] : [explainDiff(paths, commit)], ...fileMenu(paths, commit)]}
          onActivate={() => focusOn("diff")}
          renderRow={(index) => files[index] && <FileLabel file={files[index]} />}
        />
      )}
    </>
  );
}
