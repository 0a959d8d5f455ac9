import { Panel } from "react-resizable-panels";
import { ListAndDetail } from "../components/ListAndDetail";
import { Split } from "../components/Split";
import { ChangesPane } from "../features/changes/ChangesPane";
import { DiffPane } from "../features/diff/DiffPane";
import { HistoryPane } from "../features/history/HistoryPane";
import { Divider } from "../ui/Pane";
import { SidePanel } from "../ui/SidePanel";

export function WorkView() {
  return (
    <Split panels={["changes", "rest"]}>
      <SidePanel id="changes">
        <ChangesPane />
      </SidePanel>
      <Divider />
      <Panel id="rest" minSize={400}>
        <ListAndDetail name="history" listWidth="37%" list={<HistoryPane />} detail={<DiffPane />} />
      </Panel>
    </Split>
  );
}
