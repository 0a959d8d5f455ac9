import { useMemo } from "react";
import { useTranslation } from "react-i18next";
import type { FileChange } from "../../api/types";
import { explainDiff } from "../../commands/assistant";
import { fileMenu } from "../../commands/files";
import { TreeRowLabel, useFolders } from "../../components/FolderTree";
import { focusOn } from "../../state/layout";
import { selectFiles } from "../../state/selection";
import { useShown } from "../../state/shown";
import { FileLabel, LineCounts, totalLines } from "../../ui/File";
import { List } from "../../ui/List";
import { only } from "../../ui/listSelection";
import { useListSelection } from "../../ui/useListSelection";
import styles from "./History.module.css";

const height = 24;

/** A commit's files in their folders. Choosing one scrolls the diff to it, and scrolling the diff chooses one. */
export function FileTree({ files, summary }: { files: FileChange[]; summary: string }) {
  const { t } = useTranslation();
  const { commit, base, path, files: several } = useShown();
  const folders = useFolders(files);
  const { rows, isOpen } = folders;
  const selection = useListSelection(rows, {
    keyOf: (row) => row.path,
    fallback:
      rows.findLast((row) => !row.item && !isOpen(row.path) && path?.startsWith(row.path)) ??
      rows.find((row) => row.item),
    held: { value: several ?? (path ? only(path) : undefined), onChange: selectFiles },
  });
  const { current } = selection;
  const chosen = files.filter((file) =>
    selection.items.some((row) => (row.item ? row.item === file : file.path.startsWith(row.path))),
  );
  const paths = chosen.map((file) => file.path);
  const reveal = useMemo(() => ({ path }), [path]);

  const renderFile = (file: FileChange, name: string) => <FileLabel file={file} shownPath={name} />;
  return (
    <div className={styles.files}>
      <div className={`row muted small ${styles.summary}`}>
        <span className="fill">{summary}</span>
        <LineCounts {...totalLines(files)} />
      </div>
      {files.length > 0 && (
        <List
          key={commit}
          label={t("history.files")}
          count={rows.length}
          height={height}
          selection={selection}
          reveal={reveal}
          menu={[
            base ? [] : [explainDiff(paths, commit)],
            ...fileMenu(paths, commit, !base && chosen[0]?.kind === "deleted"),
          ]}
          onActivate={() => focusOn("diff")}
          onKey={(event) => folders.onKey(event, current)}
          renderRow={(index) => <TreeRowLabel row={rows[index]} folders={folders} renderFile={renderFile} />}
        />
      )}
    </div>
  );
}
