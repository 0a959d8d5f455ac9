import { CircleAlert, CircleCheck, Info, LoaderCircle, TriangleAlert, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { faultOf } from "../api/fault";
import { useTransfer } from "../api/sync";
import type { Fault } from "../api/types";
import { named, say } from "../locales/i18n";
import { Button, IconButton } from "./Button";
import styles from "./Feedback.module.css";
import { askForIdentity } from "./identity";
import { useReadableWidth } from "./SidePanel";

export const Spinner = () => <LoaderCircle className={styles.spinner} size={14} />;

/** Work under way. It fades in only if the work is slow, so quick work does not flicker. */
export function Progress({ label, onCancel }: { label: string; onCancel?: () => void }) {
  const { t } = useTranslation();
  // Only work that can be cancelled can be a transfer.
  const transfer = useTransfer(({ progress }) => onCancel && progress);
  return (
    <div className={`row muted ${styles.progress}`} role="status">
      <Spinner />
      <span className="clip">{transfer ? `${named("phase", transfer.phase)} ${transfer.percent}%` : label}</span>
      {onCancel && (
        <Button look="quiet" onClick={onCancel}>
          {t("common.cancel")}
        </Button>
      )}
    </div>
  );
}

export type Tone = "info" | "good" | "warning" | "error";

export function Badge({ tone, children }: { tone: Tone; children: ReactNode }) {
  return (
    <span className={styles.badge} data-tone={tone}>
      {children}
    </span>
  );
}

const icons = { info: Info, good: CircleCheck, warning: TriangleAlert, error: CircleAlert };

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

function NoIdentityNotice({ fault, action }: { fault: Fault; action?: ReactNode }) {
  const { t } = useTranslation();
  return (
    <Notice tone="error" action={action}>
      <div className="stack">
        <p>{say(fault.message)}</p>
        <p>
          <Button onClick={askForIdentity}>{t("identity.open")}</Button>
        </p>
      </div>
    </Notice>
  );
}

/** What went wrong and what to do next, with the other program's own output at most one click away. */
export function FaultNotice({ fault, action }: { fault: Fault; action?: ReactNode }) {
  if (fault.code === "no_identity") return <NoIdentityNotice fault={fault} action={action} />;
  // A hook's output is the explanation itself, and git does not always say that a hook refused.
  const isExplanation = fault.code.endsWith("_rejected") || fault.code === "git_failed";
  return (
    <Notice tone={fault.code === "cancelled" ? "info" : "error"} action={action}>
      {say(fault.message)}
      {fault.detail && <FaultDetail key={fault.code} text={fault.detail} startsOpen={isExplanation} />}
    </Notice>
  );
}

function FaultDetail({ text, startsOpen }: { text: string; startsOpen: boolean }) {
  const { t } = useTranslation();
  const [isOpen, setOpen] = useState(startsOpen);
  useReadableWidth(isOpen);
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{t("common.output")}</summary>
      <Output text={text.trimEnd()} fromEnd />
    </details>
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

/** The loading and error states of a view whose query has no data. */
export function Unloaded({ query }: { query?: { error: Error | null; refetch: () => unknown } }) {
  const { t } = useTranslation();
  return (
    <Placeholder>
      {query?.error ? (
        <>
          <FaultNotice fault={faultOf(query.error)} />
          <Button onClick={() => query.refetch()}>{t("common.retry")}</Button>
        </>
      ) : (
        <Progress label={t("common.loading")} />
      )}
    </Placeholder>
  );
}
