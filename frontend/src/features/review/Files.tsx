import { MessageSquare, TriangleAlert } from "lucide-react";
import { useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import { useShallow } from "zustand/shallow";
import type { Review, ReviewFile, Standing } from "../../api/types";
import { copyPaths } from "../../commands/files";
import { takeCommands } from "../../commands/take";
import { TreeRowLabel, useFolders } from "../../components/FolderTree";
import { isNew, revealFile, useReviewing } from "../../state/reviewing";
import { Badge } from "../../ui/Feedback";
import { LineCounts } from "../../ui/File";
import { Checkbox } from "../../ui/Form";
import { List } from "../../ui/List";
import { type ListSelection, only } from "../../ui/listSelection";
import { useListSelection } from "../../ui/useListSelection";
import { changedPaths, listedFiles, versionsOf } from "./changed";
import { markInPlace } from "./marking";
import styles from "./Review.module.css";

interface Props {
  review: Review;
  shown: Review;
  standing?: Standing;
}

/** The files in their folders. Choosing one scrolls to it, and scrolling chooses one. */
export function Files({ review, shown, standing }: Props) {
  const { t } = useTranslation();
  const view = useReviewing(useShallow(({ since, angle }) => ({ since, angle })));
  const path = useReviewing((state) => state.path);
  const files = useMemo(() => listedFiles(review, view), [review, view]);
  const folders = useFolders(files);
  const { rows } = folders;
  const held = useMemo(() => new Set(changedPaths(shown, review)), [shown, review]);

  const [chosen, setChosen] = useState<{ selection: ListSelection; at?: string }>();
  function choose(selection: ListSelection) {
    const isFile = files.some((file) => file.path === selection.current);
    setChosen({ selection, at: isFile ? selection.current : path });
    if (held.has(selection.current)) useReviewing.setState({ pinned: undefined });
    if (isFile) revealFile(selection.current);
  }
  const followed = path ? only(path) : undefined;
  const selection = useListSelection(rows, {
    keyOf: (row) => row.path,
    fallback: rows.find((row) => row.item),
    held: { value: chosen && chosen.at === path ? chosen.selection : followed, onChange: choose },
  });
  const reveal = useMemo(() => ({ path }), [path]);

  // What is marked or taken is what the page has shown, and not what an agent has written since.
  const asShown = (paths: string[]) =>
    shown.files.filter((file) =>
      paths.some((each) => (each.endsWith("/") ? file.path.startsWith(each) : file.path === each)),
    );
  const selected = asShown(selection.items.map((row) => row.path));
  const toggle = () => view.angle || markInPlace(shown, selected, selected.some(isNew));

  const conflicting = new Set(standing?.conflicts.flatMap(({ paths }) => paths));
  function renderFile(file: ReviewFile, name: string) {
    const threads = review.threads.filter((thread) => thread.path === file.path && !thread.resolved).length;
    return (
      <>
        {!view.angle && (!file.unchanged || file.looked) && (
          <Checkbox
            tabIndex={-1}
            aria-label={t("review.viewedFile", { path: file.path })}
            checked={file.viewed}
            ignoresSecondClick
            disabled={held.has(file.path)}
            onMouseDown={(event) => event.stopPropagation()}
            onChange={(viewed) => markInPlace(shown, asShown([file.path]), viewed)}
          />
        )}
        <bdi className={`fill ${file.viewed ? "muted" : ""}`}>{name}</bdi>
        {file.looked && <span className={styles.dot} role="img" aria-label={t("review.changedSince")} />}
        {threads > 0 && (
          <span className={`muted small ${styles.threads}`} title={t("review.openThreads", { count: threads })}>
            <MessageSquare size={13} />
            {threads}
          </span>
        )}
        {conflicting.has(file.path) && (
          <TriangleAlert size={14} className={styles.warning} role="img" aria-label={t("worktrees.willConflict")} />
        )}
        {file.generated && <Badge tone="info">{t("review.generated")}</Badge>}
        <LineCounts {...file} />
      </>
    );
  }

  if (rows.length === 0) return <div className="fill" />;
  return (
    <List
      label={t("approval.changedFiles")}
      count={rows.length}
      selection={selection}
      reveal={reveal}
      menu={[
        takeCommands(
          shown,
          selected.map((file) => ({ file, versions: versionsOf(file, view) })),
        ),
        [copyPaths(selected.map((file) => file.path))],
      ]}
      onToggle={toggle}
      onKey={(event) => folders.onKey(event, selection.current)}
      renderRow={(index) => <TreeRowLabel row={rows[index]} folders={folders} renderFile={renderFile} />}
    />
  );
}
