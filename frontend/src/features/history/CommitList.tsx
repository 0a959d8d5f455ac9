import { GitCommitHorizontal } from "lucide-react";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { useHistory } from "../../api/history";
import { fullDate, shortAge } from "../../locales/time";
import { CommitLine } from "../../ui/CommitLine";
import { Placeholder, Unloaded } from "../../ui/Feedback";
import { List } from "../../ui/List";
import { select, useSelection } from "../../ui/selection";
import { useNow } from "../../ui/useNow";
import styles from "./History.module.css";
import { useCommitMenu } from "./useCommitMenu";

interface Props {
  graphLimit: number;
  showsAuthors: boolean;
}

export function CommitList({ graphLimit, showsAuthors }: Props) {
  const { commit: selected, revealed } = useSelection();
  const { t } = useTranslation();
  const now = useNow();
  const [{ first, last }, setRange] = useState({ first: 0, last: 0 });
  const history = useHistory(first, last);

  // The keyboard can land on a row before its page has arrived.
  const [cursor, setCursor] = useState({ index: -1, pending: false });
  const underCursor = history.rowAt(cursor.index)?.id;
  useEffect(() => {
    if (!cursor.pending || !underCursor) return;
    select({ commit: underCursor });
    setCursor({ index: cursor.index, pending: false });
  }, [cursor, underCursor]);
  const [shown, setShown] = useState<object>();
  if (revealed && revealed !== shown && revealed.row >= 0) {
    setShown(revealed);
    setRange({ first: revealed.row, last: revealed.row });
    setCursor({ index: revealed.row, pending: false });
  }

  /** New commits move the selected one down, so it is looked for among the rows in view. */
  function findSelected() {
    if (cursor.pending) return cursor.index;
    if (!selected) return -1;
    for (let index = first; index <= last; index++) {
      if (history.rowAt(index)?.id === selected) return index;
    }
    return !underCursor || underCursor === selected ? cursor.index : -1;
  }

  const selectedIndex = findSelected();
  const menu = useCommitMenu(history.rowAt(selectedIndex));

  function renderRow(index: number) {
    const row = history.rowAt(index);
    if (!row) return <span className={styles.unread} />;
    return (
      <>
        <CommitLine row={row} graphLimit={graphLimit} />
        {showsAuthors && <span className={`clip muted small ${styles.author}`}>{row.author}</span>}
        <time className={`muted small ${styles.age}`} title={`${row.author}\n${fullDate(row.time)}`}>
          {shortAge(row.time, now)}
        </time>
      </>
    );
  }

  if (history.isPending || history.failed) return <Unloaded query={history.failed} />;
  if (history.count === 0) {
    return (
      <Placeholder icon={<GitCommitHorizontal />} title={t("history.none.title")}>
        <p>{t("history.none.text")}</p>
      </Placeholder>
    );
  }
  return (
    <List
      label={t("history.commits")}
      count={history.count}
      selected={selectedIndex}
      onSelect={(index) => setCursor({ index, pending: true })}
      onRange={(from, to) => (from !== first || to !== last) && setRange({ first: from, last: to })}
      renderRow={renderRow}
      menu={menu}
      reveal={revealed}
    />
  );
}
