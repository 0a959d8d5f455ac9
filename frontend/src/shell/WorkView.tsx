import { Panel } from "react-resizable-panels";
import { Split } from "../components/Split";
import { ChangesPane } from "../features/changes/ChangesPane";
import { DiffPane } from "../features/diff/DiffPane";
import { DetailsPane } from "../features/history/CommitDetails";
import { HistoryPane } from "../features/history/HistoryPane";
import { useHasRoom } from "../state/room";
import { useShown } from "../state/shown";
import { Divider } from "../ui/Pane";
import { SidePanel } from "../ui/SidePanel";
import styles from "./Shell.module.css";

/** With less, the diff goes below the lists, where it has the whole width. */
const roomSideBySide = 880;

export function WorkView() {
  const isBeside = useHasRoom(roomSideBySide);
  const id = isBeside ? "lists-beside" : "lists-above";
  return (
    <Split key={id} orientation={isBeside ? "horizontal" : "vertical"} panels={[id, "reading"]}>
      <SidePanel
        id={id}
        defaultSize={isBeside ? "40%" : "44%"}
        minSize={isBeside ? 300 : 160}
        groupResizeBehavior="preserve-relative-size"
      >
        <div className={styles.lists} data-beside={isBeside}>
          <ChangesPane />
          <HistoryPane />
        </div>
      </SidePanel>
      <Divider />
      <Panel id="reading" minSize={160}>
        <Reading isBeside={isBeside} />
      </Panel>
    </Split>
  );
}

function Reading({ isBeside }: { isBeside: boolean }) {
  const hasCommit = useShown(({ commit }) => Boolean(commit));
  return (
    <Split orientation="vertical" panels={[hasCommit && "commit", "diff"]}>
      {hasCommit && (
        <>
          <Panel id="commit" defaultSize={isBeside ? "28%" : "36%"} minSize={64}>
            <DetailsPane />
          </Panel>
          <Divider />
        </>
      )}
      <Panel id="diff" minSize={80}>
        <DiffPane />
      </Panel>
    </Split>
  );
}
