import { useSyncExternalStore } from "react";
import { useLayout } from "./layout";

export const assistantWidth = 340;

function onResize(changed: () => void) {
  addEventListener("resize", changed);
  return () => removeEventListener("resize", changed);
}

/** Whether a view has at least so many pixels beside the assistant. */
export function useHasRoom(pixels: number) {
  const taken = useLayout((layout) => (layout.assistant ? assistantWidth : 0));
  return useSyncExternalStore(onResize, () => innerWidth - taken >= pixels);
}

/** With less, the sidebar would leave the diff under 80 columns. */
const roomForSidebar = 1340;

/** The sidebar folds away by itself where there is no room, until it is asked for there. */
export function useSidebar() {
  const hasRoom = useHasRoom(roomForSidebar);
  const isShown = useLayout((layout) => (hasRoom ? layout.sidebar : Boolean(layout.sidebarAnyway)));
  return { isShown, hasRoom };
}

export type SidebarRoom = ReturnType<typeof useSidebar>;
