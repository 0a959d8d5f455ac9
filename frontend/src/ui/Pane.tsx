import type { ComponentProps, ReactNode } from "react";
import { Separator } from "react-resizable-panels";
import { ErrorBoundary } from "./ErrorBoundary";
import styles from "./Pane.module.css";

interface Props extends ComponentProps<"section"> {
  label: string;
  header: ReactNode;
  shaded?: boolean;
}

export function Pane({ label, header, shaded, children, ...props }: Props) {
  return (
    <section aria-label={label} className={styles.pane} data-shaded={shaded} tabIndex={-1} {...props}>
      <header>{header}</header>
      <ErrorBoundary>{children}</ErrorBoundary>
    </section>
  );
}

/** The line between two panes, which resizes them by mouse or by arrow keys. */
export const Divider = () => <Separator className={styles.divider} />;

/** The props of a panel that stays as wide as it is when the window is resized. */
export const keepsItsSize = { groupResizeBehavior: "preserve-pixel-size" } as const;

/** A row of controls under a pane's header. */
export const Bar = ({ children }: { children: ReactNode }) => <div className={`row ${styles.bar}`}>{children}</div>;
