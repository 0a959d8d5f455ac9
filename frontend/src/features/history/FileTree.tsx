import { type KeyboardEvent, useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import type { FileChange } from "../../api/types";
import { explainDiff } from "../../commands/assistant";
import { fileMenu } from "../../commands/files";
import { focusOn } from "../../state/layout";
import { selectFiles } from "../../state/selection";
import { useShown } from "../../state/shown";
import { FileLabel, LineCounts, totalLines } from "../../ui/File";
import { Fold } from "../../ui/Fold";
import { isPlainClick, List } from "../../ui/List";
import { only } from "../../ui/listSelection";
import { treeOf } from "../../ui/tree";
import { useListSelection } from "../../ui/useListSelection";
import styles from "./History.module.css";

const height = 24;

/** A commit's files in their folders. Choosing one scrolls the diff to it, and scrolling the diff chooses one. */
export function FileTree({ files, summary }: { files: FileChange[]; summary: string }) {
  const { t } = useTranslation();
  const { commit, base, path, files: several } = useShown();
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  const isOpen = (folder: string) => !folded.has(folder);
  const rows = useMemo(() => treeOf(files, { pathOf: (file) => file.path, isOpen }), [files, folded]);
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

  function setOpen(folder: string, open: boolean) {
    const next = new Set(folded);
    if (open) next.delete(folder);
    else next.add(folder);
    setFolded(next);
  }

  function onKey({ key }: KeyboardEvent) {
    if (!current || current.item || (key !== "ArrowLeft" && key !== "ArrowRight")) return false;
    setOpen(current.path, key === "ArrowRight");
    return true;
  }

  function renderRow(index: number) {
    const row = rows[index];
    if (!row) return null;
    const { item, name, depth } = row;
    return (
      // biome-ignore lint/a11y/noStaticElementInteractions: the list handles the keyboard
      <span
        className={`row fill ${styles.node}`}
        style={{ paddingLeft: 12 * depth }}
        onMouseUp={(event) => !item && isPlainClick(event) && setOpen(row.path, !isOpen(row.path))}
      >
        {item ? (
          <FileLabel file={item} shownPath={name} />
        ) : (
          <>
            <Fold isOpen={isOpen(row.path)} size={12} />
            <bdi className="clip muted">{name}</bdi>
          </>
        )}
      </span>
    );
  }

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
          onKey={onKey}
          renderRow={renderRow}
        />
      )}
    </div>
  );
}
