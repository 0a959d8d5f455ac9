import { Panel } from "react-resizable-panels";
import { ChangesPane } from "../features/changes/ChangesPane";
import { DiffPane } from "../features/diff/DiffPane";
import { HistoryPane } from "../features/history/HistoryPane";
import { Divider, keepsItsSize, Split } from "../ui/Pane";

export function WorkView() {
  return (
    <Split panels={["changes", "history", "diff"]}>
      <Panel id="changes" defaultSize={256} minSize={200} {...keepsItsSize}>
        <ChangesPane />
      </Panel>
      <Divider />
      <Panel id="history" defaultSize="30%" minSize={220} {...keepsItsSize}>
        <HistoryPane />
      </Panel>
      <Divider />
      <Panel id="diff" minSize={200}>
        <DiffPane />
      </Panel>
    </Split>
  );
}
