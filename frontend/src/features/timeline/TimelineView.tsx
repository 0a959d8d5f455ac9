import { useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import { Panel } from "react-resizable-panels";
import { useSession } from "../../api/call";
import { usePoints } from "../../api/timeline";
import { Split } from "../../components/Split";
import { show, useLayout } from "../../state/layout";
import { Placeholder } from "../../ui/Feedback";
import type { ListSelection } from "../../ui/listSelection";
import { Divider, keepsItsSize } from "../../ui/Pane";
import { PointDetails, type Tab } from "./PointDetails";
import { PointsPane } from "./PointsPane";
import { rowKeyOf } from "./runs";
import { useRows } from "./useRows";

export function TimelineView() {
  const { t } = useTranslation();
  const chosen = useLayout((layout) => layout.point);
  const here = useSession((session) => session.repository?.path);
  const [onlyOwn, setOnlyOwn] = useState(false);
  const points = usePoints().data;
  const moments = useMemo(
    () => points?.moments.filter(({ worktree }) => !onlyOwn || points.folders[worktree] === here) ?? [],
    [points, onlyOwn, here],
  );
  const list = useRows(moments);
  // The rows hold only as long as the point that they were selected with. A notice can show another.
  const [selected, setSelected] = useState<{ point?: string; rows: ListSelection }>();
  const several = selected && selected.point === chosen && selected.rows.keys.length > 1 ? selected.rows : undefined;

  // The details are those of the row as it is now, although a run grows after it was chosen.
  const ownKey = selected?.point === chosen ? selected?.rows.current : undefined;
  const row =
    list.rows.find((each) => rowKeyOf(each) === ownKey) ??
    list.rows.find(({ run }) => run.some(({ id }) => id === chosen)) ??
    list.rows.find(({ moment }) => moment.loss && !moment.loss.dismissed) ??
    list.rows[0];
  const [tab, setTab] = useState<Tab>("happened");

  function select(point: string | undefined, rows: ListSelection) {
    setSelected({ point, rows });
    show({ point });
  }

  function renderDetails() {
    if (several) return <Placeholder>{t("timeline.several")}</Placeholder>;
    if (!row) return <Placeholder>{t("timeline.choose")}</Placeholder>;
    return (
      <PointDetails
        key={rowKeyOf(row)}
        row={row}
        worktree={points?.folders[row.moment.worktree]}
        tab={tab}
        onTab={setTab}
      />
    );
  }

  return (
    <Split panels={["points", "point"]}>
      <Panel id="points" defaultSize={430} minSize={260} {...keepsItsSize}>
        <PointsPane
          list={list}
          isEmpty={moments.length === 0}
          shownRow={row}
          several={several}
          onSelect={select}
          onlyOwn={onlyOwn}
          onScope={setOnlyOwn}
        />
      </Panel>
      <Divider />
      <Panel id="point" minSize={300} className="stack">
        {renderDetails()}
      </Panel>
    </Split>
  );
}
