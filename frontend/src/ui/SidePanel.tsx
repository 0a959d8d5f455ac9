import { createContext, type ReactNode, use, useCallback, useEffect } from "react";
import { Panel, type PanelProps, usePanelRef } from "react-resizable-panels";

/** About 72 columns of a program's output, with the margins around them. */
const readableWidth = 640;

/** Widens the panel, and returns the way to narrow it again. */
const Widen = createContext<() => (() => void) | undefined>(() => undefined);

/** Makes the side panel that holds this component, if one does, wide enough to read a program's output. */
export function useReadableWidth(isWanted: boolean) {
  const widen = use(Widen);
  useEffect(() => (isWanted ? widen() : undefined), [isWanted, widen]);
}

interface Props extends Pick<PanelProps, "defaultSize" | "minSize" | "groupResizeBehavior"> {
  id: string;
  children: ReactNode;
}

/** The narrow panel at the left of a view. */
export function SidePanel({ id, children, ...size }: Props) {
  const panel = usePanelRef();
  const widen = useCallback(() => {
    const usual = panel.current?.getSize().inPixels ?? readableWidth;
    if (usual >= readableWidth) return undefined;
    panel.current?.resize(readableWidth);
    return () => panel.current?.resize(usual);
  }, [panel]);
  return (
    <Panel id={id} panelRef={panel} defaultSize={256} minSize={200} groupResizeBehavior="preserve-pixel-size" {...size}>
      <Widen value={widen}>{children}</Widen>
    </Panel>
  );
}
