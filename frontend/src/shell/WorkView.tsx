import { Group, Panel } from "react-resizable-panels";
import { ChangesPane } from "../features/changes/ChangesPane";
import { DiffPane } from "../features/diff/DiffPane";
import { HistoryPane } from "../features/history/HistoryPane";
import { Divider, keepsItsSize } from "../ui/Pane";
import { show } from "./layout";

export function WorkView() {
  return (
    <Group>
      <Panel id="changes" defaultSize={256} minSize={200} {...keepsItsSize}>
        <ChangesPane onOpenStashes={() => show({ dialog: "stashes" })} />
      </Panel>
      <Divider />
      <Panel id="history" defaultSize="30%" minSize={220} {...keepsItsSize}>
        <HistoryPane />
      </Panel>
      <Divider />
      <Panel id="diff" minSize={200}>
        <DiffPane />
      </Panel>
    </Group>
  );
}
