import { GitCommitHorizontal } from "lucide-react";
import { useEffect, useMemo, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { useStatus } from "../../api/changes";
import { readIds, rowOf, useHistory } from "../../api/history";
import type { HistoryScope } from "../../api/types";
import { Unloaded } from "../../components/Unloaded";
import { commitsOf, select, useSelection } from "../../state/selection";
import { Placeholder } from "../../ui/Feedback";
import { CommitRows } from "./CommitRows";
import styles from "./History.module.css";
import type { CommitSource } from "./useCommitSelection";

interface Props {
  scope: HistoryScope;
  laneCount: number;
  width: number;
}

export function CommitList({ scope, laneCount, width }: Props) {
  const selection = useSelection();
  const { revealed } = selection;
  const selected = commitsOf(selection)?.current;
  const { t } = useTranslation();
  const [{ first, last }, setRange] = useState({ first: 0, last: 0 });
  const history = useHistory(scope, first, last);

  // The keyboard can land on a row before its page has arrived.
  const [cursor, setCursor] = useState({ index: -1, pending: false });
  const underCursor = history.rowAt(cursor.index)?.id;
  useEffect(() => {
    if (!cursor.pending || !underCursor) return;
    select({ commit: underCursor });
    setCursor({ index: cursor.index, pending: false });
  }, [cursor, underCursor]);
  function moveTo(index: number) {
    const commit = history.rowAt(index)?.id;
    setCursor({ index, pending: !commit });
    if (commit) select({ commit });
  }

  const [shown, setShown] = useState<object>();
  if (revealed && revealed !== shown && revealed.row >= 0) {
    setShown(revealed);
    setRange({ first: revealed.row, last: revealed.row });
    setCursor({ index: revealed.row, pending: false });
  }

  // It starts at HEAD, and follows a checkout. A commit that arrives while the user reads must not pull the view away.
  const { branch, head } = useStatus().data ?? {};
  const [headRow, setHeadRow] = useState<{ index: number }>();
  const checkedOut = history.isPending ? undefined : branch || head;
  const hasStarted = useRef(false);
  useEffect(() => {
    if (!checkedOut || !head) return;
    const startsElsewhere = !hasStarted.current && Boolean(revealed);
    hasStarted.current = true;
    if (startsElsewhere) return;
    let isWanted = true;
    rowOf(scope, head).then(
      (index) => {
        if (!isWanted || index < 0) return;
        if (index > last) setRange({ first: index, last: index });
        setHeadRow({ index });
      },
      () => {}, // the list reports a history that cannot be read
    );
    return () => {
      isWanted = false;
    };
  }, [checkedOut]);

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

  // The graph pans to the selected commit, and by Left, Right or a sideways scroll.
  const [firstLane, setFirstLane] = useState(0);
  const lanes = useMemo(() => ({ first: firstLane, count: laneCount }), [firstLane, laneCount]);
  const selectedLane = history.rowAt(selectedIndex)?.graph.lane;
  useEffect(() => {
    if (selectedLane === undefined) return;
    const centred = selectedLane < laneCount ? 0 : selectedLane - Math.floor(laneCount / 2);
    setFirstLane((now) => (selectedLane >= now && selectedLane < now + laneCount ? now : centred));
  }, [selectedLane, laneCount]);
  function pan(by: number) {
    if (by === 0) return false;
    const inView = Array.from({ length: last - first + 1 }, (_, i) => history.rowAt(first + i)?.graph);
    const widest = Math.max(...inView.map((graph) => Math.max(graph?.through.length ?? 0, (graph?.lane ?? 0) + 1)));
    setFirstLane(Math.max(0, Math.min(widest - laneCount, firstLane + by)));
    return true;
  }

  if (history.isPending || history.failed) return <Unloaded query={history.failed} />;
  if (history.count === 0) {
    return (
      <Placeholder icon={<GitCommitHorizontal />} title={t("history.none.title")}>
        <p>{t("history.none.text")}</p>
      </Placeholder>
    );
  }

  const source: CommitSource = {
    scope,
    index: selectedIndex,
    rowAt: history.rowAt,
    rowOf: history.rowOf,
    readIds: (from, to) => readIds(scope, from, to),
    selectRow: moveTo,
    onMove: (index) => setCursor({ index, pending: false }),
  };
  return (
    <div
      className={styles.part}
      onWheel={({ deltaX, deltaY }) => Math.abs(deltaX) > Math.abs(deltaY) && pan(Math.sign(deltaX))}
    >
      <CommitRows
        count={history.count}
        source={source}
        onRange={(from, to) => setRange({ first: from, last: to })}
        onKey={({ key }) => pan({ ArrowLeft: -4, ArrowRight: 4 }[key] ?? 0)}
        reveal={revealed}
        scrollTo={headRow}
        lanes={lanes}
        width={width}
      />
    </div>
  );
}
