import type { ReactNode } from "react";

function scrollIntoView(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "nearest" });
}

/** Scrolls to a notice as it appears, since the user may be far down a long preview. */
export const InView = ({ children }: { children: ReactNode }) => <div ref={scrollIntoView}>{children}</div>;
