import { type KeyboardEvent, memo, useMemo } from "react";
import { useTranslation } from "react-i18next";
import { useCommitter, useStatus } from "../../api/changes";
import { useRefs } from "../../api/refs";
import { useSync } from "../../api/sync";
import type { HistoryRow } from "../../api/types";
import { commitMenu, copyIds } from "../../commands/commits";
import { rangeMenu } from "../../commands/surgery";
import { fullDate, shortAge } from "../../locales/time";
import { useChosen } from "../../state/checks";
import { CommitLine, type Lanes } from "../../ui/CommitLine";
import { List } from "../../ui/List";
import { useNow } from "../../ui/useNow";
import { Author } from "./Author";
import styles from "./History.module.css";
import type { CommitSource } from "./useCommitSelection";
import { useCommitSelection } from "./useCommitSelection";

interface Props {
  count: number;
  source: CommitSource;
  /** The list's own, in pixels. */
  width: number;
  lanes?: Lanes;
  reveal?: object;
  scrollTo?: { index: number };
  onRange?: (first: number, last: number) => void;
  onKey?: (event: KeyboardEvent) => boolean;
}

function useCommitMenu(row: HistoryRow | undefined) {
  const branch = useStatus().data?.branch || "HEAD";
  const remotes = useSync().data?.sync.remotes;
  const chosen = useChosen();
  // There can be thousands of refs, and only the menu of another branch needs their list.
  const hasOtherBranch = row?.labels.some(({ kind, name }) => kind === "branch" && name !== branch) ?? false;
  const refs = useRefs(hasOtherBranch).data;
  const { language } = useTranslation().i18n;
  // Scrolling draws the list again and again.
  return useMemo(
    () => (row ? commitMenu(row, remotes ?? [], { branch, chosen, refs }) : []),
    [row, branch, remotes, chosen, refs, language],
  );
}

/** A list of commits. Selecting two compares them. */
export function CommitRows({ source, width, lanes, ...list }: Props) {
  const { t, i18n } = useTranslation();
  const now = useNow();
  const selection = useCommitSelection(source);
  const branch = useStatus().data?.branch || "HEAD";
  const ownEmail = useCommitter()?.email.toLowerCase();
  const menuOfOne = useCommitMenu(source.rowAt(source.index));

  function renderRow(index: number) {
    const row = source.rowAt(index);
    if (!row) return <span className={styles.unread} />;
    return (
      <Row
        key={i18n.language}
        row={row}
        lanes={lanes}
        showsAuthors={width > 440}
        labelRoom={Math.floor(width / 24)}
        now={now}
        isOwn={row.email.toLowerCase() === ownEmail}
      />
    );
  }

  return (
    <List
      label={t("history.commits")}
      selection={selection}
      renderRow={renderRow}
      menu={selection.hasSeveral ? [...rangeMenu(selection.ids, branch), [copyIds(selection.ids)]] : menuOfOne}
      {...list}
    />
  );
}

interface RowProps extends Pick<Props, "lanes"> {
  row: HistoryRow;
  showsAuthors: boolean;
  labelRoom: number;
  now: number;
  isOwn: boolean;
}

/** Drawn once for as long as it stays in view. */
const Row = memo(function Row({ row, lanes, showsAuthors, labelRoom, now, isOwn }: RowProps) {
  return (
    <>
      <CommitLine row={row} lanes={lanes} labelRoom={labelRoom} />
      <Author row={row} isOwn={isOwn} showsName={showsAuthors} />
      <time className={`muted small ${styles.age}`} title={`${row.author}\n${fullDate(row.time)}`}>
        {shortAge(row.time, now)}
      </time>
    </>
  );
});
