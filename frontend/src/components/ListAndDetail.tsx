import { type ReactNode, useDeferredValue, useSyncExternalStore } from "react";
import { Panel } from "react-resizable-panels";
import { useLayout } from "../state/layout";
import { Divider, keepsItsSize } from "../ui/Pane";
import { Split } from "./Split";

const smallScreen = matchMedia("(max-width: 1240px)");

function onScreenChange(changed: () => void) {
  smallScreen.addEventListener("change", changed);
  return () => smallScreen.removeEventListener("change", changed);
}

interface Props {
  name: string;
  listWidth: number | string;
  list: ReactNode;
  detail: ReactNode;
}

/** Two panes side by side, or one above the other when the sidebar leaves no room to read code. */
export function ListAndDetail({ name, listWidth, list, detail }: Props) {
  const isSmall = useSyncExternalStore(onScreenChange, () => smallScreen.matches);
  // Deferred, so that the panes share the room that is there once the sidebar has come or gone.
  const isStacked = useDeferredValue(useLayout((layout) => layout.assistant && isSmall));
  const id = `${name}-${isStacked ? "above" : "beside"}`;
  return (
    <Split key={id} orientation={isStacked ? "vertical" : "horizontal"} panels={[id, "detail"]}>
      <Panel id={id} defaultSize={isStacked ? "48%" : listWidth} minSize={160} {...keepsItsSize}>
        {list}
      </Panel>
      <Divider />
      <Panel id="detail" minSize={160}>
        {detail}
      </Panel>
    </Split>
  );
}
