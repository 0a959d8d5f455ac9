import { Panel } from "react-resizable-panels";
import { ChangesPane } from "../features/changes/ChangesPane";
import { DiffPane } from "../features/diff/DiffPane";
import { HistoryPane } from "../features/history/HistoryPane";
import { ListAndDetail } from "../ui/ListAndDetail";
import { Divider, keepsItsSize, Split } from "../ui/Pane";

export function WorkView() {
  return (
    <Split panels={["changes", "rest"]}>
      <Panel id="changes" defaultSize={256} minSize={200} {...keepsItsSize}>
        <ChangesPane />
      </Panel>
      <Divider />
      <Panel id="rest" minSize={400}>
        <ListAndDetail name="history" listWidth="37%" list={<HistoryPane />} detail={<DiffPane />} />
      </Panel>
    </Split>
  );
}
