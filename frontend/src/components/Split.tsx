import { Group, type GroupProps, useDefaultLayout } from "react-resizable-panels";
import { storage } from "../api/stored";

/** Panels whose sizes outlast a restart. `panels` are the ids of those that are there now. */
export function Split({ panels, ...props }: GroupProps & { panels: (string | false | undefined)[] }) {
  const panelIds = panels.filter((id) => typeof id === "string");
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({
    id: "panels",
    panelIds,
    storage,
    onlySaveAfterUserInteractions: true,
  });
  return <Group defaultLayout={defaultLayout} onLayoutChanged={onLayoutChanged} {...props} />;
}
