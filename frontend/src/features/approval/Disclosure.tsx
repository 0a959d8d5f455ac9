import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./Approval.module.css";

interface Props {
  summary: ReactNode;
  open?: boolean;
  onToggle?: (open: boolean) => void;
  /** Does not indent what it holds. */
  wide?: boolean;
  children: ReactNode;
}

export function Disclosure({ summary, open, onToggle, wide, children }: Props) {
  return (
    <details
      className={styles.disclosure}
      open={open}
      // React passes on the event of one that is nested, too.
      onToggle={(event) => event.target === event.currentTarget && onToggle?.(event.currentTarget.open)}
    >
      <summary className={styles.fact}>
        <ChevronRight />
        <span>{summary}</span>
      </summary>
      <div className={wide ? styles.wide : undefined}>{children}</div>
    </details>
  );
}
