import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Panel } from "react-resizable-panels";
import { usePoints } from "../../api/timeline";
import { Placeholder } from "../../ui/Feedback";
import { Divider, keepsItsSize, Split } from "../../ui/Pane";
import { PointDetails } from "./PointDetails";
import { PointsPane } from "./PointsPane";

export function TimelineView() {
  const { t } = useTranslation();
  const [chosen, setChosen] = useState<string>();
  const moments = usePoints().data?.moments;
  const moment = moments?.find(({ id }) => id === chosen) ?? moments?.[0];
  return (
    <Split panels={["points", "point"]}>
      <Panel id="points" defaultSize={430} minSize={260} {...keepsItsSize}>
        <PointsPane selected={moment} onSelect={setChosen} />
      </Panel>
      <Divider />
      <Panel id="point" minSize={300} className="stack">
        {moment ? <PointDetails key={moment.id} moment={moment} /> : <Placeholder>{t("timeline.choose")}</Placeholder>}
      </Panel>
    </Split>
  );
}
