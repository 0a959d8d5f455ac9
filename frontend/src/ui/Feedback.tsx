import { CircleAlert, CircleCheck, Info, LoaderCircle, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { faultOf } from "../api/fault";
import { useTransfer } from "../api/sync";
import type { Fault } from "../api/types";
import { named, say } from "../locales/i18n";
import { Button } from "./Button";
import styles from "./Feedback.module.css";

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

/** What went wrong and what to do next, with the other program's own output one click away. */
export function FaultNotice({ fault, action }: { fault: Fault; action?: ReactNode }) {
  const { t } = useTranslation();
  return (
    <Notice tone={fault.code === "cancelled" ? "info" : "error"} action={action}>
      {say(fault.message)}
      {fault.detail && (
        // A hook's output is the explanation itself.
        <details open={fault.code.endsWith("_rejected")}>
          <summary>{t("common.output")}</summary>
          <Output text={fault.detail} />
        </details>
      )}
    </Notice>
  );
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal colours start with ESC
const terminalCodes = /\u001b\[[\d;?]*[a-z]/gi;

export function Output({ text, tall }: { text: string; tall?: boolean }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <pre className={styles.output} data-tall={tall} tabIndex={0}>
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
