import { useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import { Panel } from "react-resizable-panels";
import { useSession } from "../../api/call";
import { usePoints } from "../../api/timeline";
import { Split } from "../../components/Split";
import { useLayout } from "../../state/layout";
import { Placeholder } from "../../ui/Feedback";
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
  return (
    <Split panels={["points", "point"]}>
      <Panel id="points" defaultSize={430} minSize={260} {...keepsItsSize}>
        <PointsPane moments={moments} selected={moment} onlyOwn={onlyOwn} onScope={setOnlyOwn} />
      </Panel>
      <Divider />
      <Panel id="point" minSize={300} className="stack">
        {moment ? (
          <PointDetails key={moment.id} moment={moment} worktree={points?.folders[moment.worktree]} />
        ) : (
          <Placeholder>{t("timeline.choose")}</Placeholder>
        )}
      </Panel>
    </Split>
  );
}
