import { CircleAlert, CircleCheck, Info, LoaderCircle, TriangleAlert, X } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { IconButton } from "./Button";
import styles from "./Feedback.module.css";

export const Spinner = () => <LoaderCircle className={styles.spinner} size={14} />;

export type Tone = "info" | "good" | "new" | "warning" | "error";

export function Badge({ tone, children }: { tone: Tone; children: ReactNode }) {
  return (
    <span className={styles.badge} data-tone={tone}>
      {children}
    </span>
  );
}

const icons = { info: Info, new: Info, good: CircleCheck, warning: TriangleAlert, error: CircleAlert };

export function Notice({ tone, action, children }: { tone: Tone; action?: ReactNode; children: ReactNode }) {
  const Icon = icons[tone];
  return (
    <div className={styles.notice} data-tone={tone} role={tone === "error" ? "alert" : undefined}>
      <Icon />
      <div className="selectable">{children}</div>
      {action}
    </div>
  );
}

export function DismissButton({ onClick }: { onClick: () => void }) {
  const { t } = useTranslation();
  return (
    <IconButton label={t("common.dismiss")} onClick={onClick}>
      <X />
    </IconButton>
  );
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal colours start with ESC
const terminalCodes = /\u001b\[[\d;?]*[a-z]/gi;

interface OutputProps {
  text: string;
  tall?: boolean;
  /** Starts scrolled to the last lines, where a program says why it failed. */
  fromEnd?: boolean;
}

export function Output({ text, tall, fromEnd }: OutputProps) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <pre className={styles.output} data-tall={tall} data-from-end={fromEnd} tabIndex={0}>
      {text.replace(terminalCodes, "")}
    </pre>
  );
}

/** Stands in the middle of a view that has nothing else to show. */
export function Placeholder({ icon, title, children }: { icon?: ReactNode; title?: string; children?: ReactNode }) {
  return (
    <div className={styles.placeholder}>
      {icon}
      {title && <h3>{title}</h3>}
      {children}
    </div>
  );
}
