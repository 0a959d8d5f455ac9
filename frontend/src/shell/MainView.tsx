import { useEffect } from "react";
import { Panel } from "react-resizable-panels";
import { useSituation } from "../api/conflicts";
import type { Stop } from "../api/types";
import { Split } from "../components/Split";
import { forgetUnwritten } from "../features/conflicts/unwritten";
import { Sidebar } from "../features/sidebar/Sidebar";
import { show, showSettings, useLayout, type View } from "../state/layout";
import { assistantWidth, useSidebar } from "../state/room";
import { ErrorBoundary } from "../ui/ErrorBoundary";
import { Divider, keepsItsSize } from "../ui/Pane";
import { Banners } from "./Banners";
import { onDemand } from "./onDemand";
import styles from "./Shell.module.css";
import { WorkView } from "./WorkView";

const AssistantPane = onDemand("AssistantPane", () => import("../features/assistant/AssistantPane"));
const ConflictsView = onDemand("ConflictsView", () => import("../features/conflicts/ConflictsView"));
const FilesView = onDemand("FilesView", () => import("../features/files/FilesView"));
const GitLogPane = onDemand("GitLogPane", () => import("../features/log/GitLogPane"));
const ReviewView = onDemand("ReviewView", () => import("../features/review/ReviewView"));
const TimelineView = onDemand("TimelineView", () => import("../features/timeline/TimelineView"));

export function MainView() {
  const { assistant, gitLog } = useLayout();
  return (
    <main className={styles.main}>
      <Banners />
      <Split className={styles.view} panels={["main", assistant && "assistant"]}>
        <Panel id="main" minSize={620}>
          <Split orientation="vertical" panels={["view", gitLog && "log"]}>
            <Panel id="view" minSize={240}>
              <CurrentView />
            </Panel>
            {gitLog && (
              <>
                <Divider />
                <Panel id="log" defaultSize={220} minSize={100} {...keepsItsSize}>
                  <GitLogPane onClose={() => show({ gitLog: false })} />
                </Panel>
              </>
            )}
          </Split>
        </Panel>
        {assistant && (
          <>
            <Divider />
            <Panel id="assistant" defaultSize={assistantWidth} minSize={260} {...keepsItsSize}>
              <AssistantPane
                onHide={() => show({ assistant: false })}
                onOpenSettings={() => showSettings("assistant")}
              />
            </Panel>
          </>
        )}
      </Split>
    </main>
  );
}

function CurrentView() {
  const view = useLayout((layout) => layout.view);
  const situation = useSituation().data;
  const stop = situation?.stop;
  const hasConflicts = Boolean(stop?.conflicts.length);
  const hasStop = Boolean(stop);
  const isIdle = Boolean(situation) && !stop;
  // A rebase in a terminal passes through many stops that need nobody, so only a conflict opens the view.
  useEffect(() => {
    if (hasConflicts) show({ view: "conflicts" });
  }, [hasConflicts]);
  useEffect(() => {
    if (!hasStop && view === "conflicts") show({ view: "work" });
  }, [hasStop, view]);
  useEffect(() => {
    if (isIdle) forgetUnwritten();
  }, [isIdle]);

  const hasSidebar = useSidebar().isShown && (view === "work" || view === "review");
  return (
    <Split panels={[hasSidebar && "sidebar", "work"]}>
      {hasSidebar && (
        <>
          <Panel id="sidebar" defaultSize={240} minSize={170} {...keepsItsSize}>
            <ErrorBoundary>
              <Sidebar />
            </ErrorBoundary>
          </Panel>
          <Divider />
        </>
      )}
      <Panel id="work" minSize={400}>
        <ErrorBoundary key={view}>
          <ViewContent view={view} stop={stop} />
        </ErrorBoundary>
      </Panel>
    </Split>
  );
}

function ViewContent({ view, stop }: { view: View; stop?: Stop }) {
  if (view === "review") return <ReviewView />;
  if (view === "files") return <FilesView />;
  if (view === "timeline") return <TimelineView />;
  return view === "conflicts" && stop ? <ConflictsView stop={stop} /> : <WorkView />;
}
