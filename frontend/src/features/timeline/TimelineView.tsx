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
import { PointDetails } from "./PointDetails";
import { PointsPane } from "./PointsPane";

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
  // The newest point is usually the present, which has nothing to show.
  const moment = moments.find(({ id }) => id === chosen) ?? moments.find(({ automatic }) => !automatic) ?? moments[0];
  // The rows hold only as long as the point that they were selected with. A notice can show another.
  const [selected, setSelected] = useState<{ point?: string; rows: ListSelection }>();
  const several = selected && selected.point === chosen && selected.rows.keys.length > 1 ? selected.rows : undefined;

  function select(point: string | undefined, rows: ListSelection) {
    setSelected({ point, rows });
    show({ point });
  }

  function renderDetails() {
    if (several) return <Placeholder>{t("timeline.several")}</Placeholder>;
    if (!moment) return <Placeholder>{t("timeline.choose")}</Placeholder>;
    return <PointDetails key={moment.id} moment={moment} worktree={points?.folders[moment.worktree]} />;
  }

  return (
    <Split panels={["points", "point"]}>
      <Panel id="points" defaultSize={430} minSize={260} {...keepsItsSize}>
        <PointsPane
          moments={moments}
          selected={moment}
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
