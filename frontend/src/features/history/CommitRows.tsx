import { type KeyboardEvent, memo } from "react";
import { useTranslation } from "react-i18next";
import type { HistoryRow } from "../../api/types";
import { useCommitMenu } from "../../commands/commits";
import { fullDate, shortAge } from "../../locales/time";
import { select, useSelection } from "../../state/selection";
import { CommitLine, type Lanes } from "../../ui/CommitLine";
import { type Gesture, List } from "../../ui/List";
import { useNow } from "../../ui/useNow";
import styles from "./History.module.css";

interface Props {
  count: number;
  rowAt: (index: number) => HistoryRow | undefined;
  selected: number;
  onSelect: (index: number) => void;
  showsAuthors: boolean;
  lanes?: Lanes;
  reveal?: object;
  onRange?: (first: number, last: number) => void;
  onKey?: (event: KeyboardEvent) => boolean;
}

/** A list of commits. Ctrl or ⌘ and a click on a second one compares the two. */
export function CommitRows({ rowAt, onSelect, showsAuthors, lanes, ...list }: Props) {
  const { t, i18n } = useTranslation();
  const now = useNow();
  const { commit, base } = useSelection();
  const menu = useCommitMenu(rowAt(list.selected));

  function choose(index: number, how: Gesture) {
    const other = rowAt(index)?.id;
    if (how !== "toggle" || !commit || !other || other === commit) onSelect(index);
    else select(index > list.selected ? { commit, base: other } : { commit: other, base: commit });
  }

  function renderRow(index: number) {
    const row = rowAt(index);
    return row ? (
      <Row key={i18n.language} {...{ row, lanes, showsAuthors, now }} />
    ) : (
      <span className={styles.unread} />
    );
  }

  return (
    <List
      label={t("history.commits")}
      isAlsoSelected={(index) => Boolean(base) && rowAt(index)?.id === base}
      onSelect={choose}
      renderRow={renderRow}
      menu={menu}
      {...list}
    />
  );
}

/** Drawn once for as long as it stays in view. */
const Row = memo(function Row({
  row,
  lanes,
  showsAuthors,
  now,
}: Pick<Props, "lanes" | "showsAuthors"> & { row: HistoryRow; now: number }) {
  return (
    <>
      <CommitLine row={row} lanes={lanes} />
      {showsAuthors && <span className={`clip muted small ${styles.author}`}>{row.author}</span>}
      <time className={`muted small ${styles.age}`} title={`${row.author}\n${fullDate(row.time)}`}>
        {shortAge(row.time, now)}
      </time>
    </>
  );
});
