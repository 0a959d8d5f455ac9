import { useVirtualizer } from "@tanstack/react-virtual";
import { type CSSProperties, memo, type ReactNode, useMemo, useRef } from "react";
import { useTranslation } from "react-i18next";
import type { DiffFile, DiffLine } from "../api/types";
import styles from "./DiffView.module.css";

const lineHeight = 20;
const headingHeight = 26;

/** A hunk's heading is a string. */
type Row = string | DiffLine;

function marked({ text, marks = [] }: DiffLine) {
  const parts: ReactNode[] = [];
  let end = 0;
  for (const mark of marks) {
    parts.push(text.slice(end, mark.start), <mark key={mark.start}>{text.slice(mark.start, mark.end)}</mark>);
    end = mark.end;
  }
  return [...parts, text.slice(end)];
}

const Line = memo(function Line({ line }: { line: DiffLine }) {
  const { t } = useTranslation();
  const sign = line.old && line.new ? "" : line.new ? "+" : "−";
  return (
    <div className={styles.line} data-sign={sign}>
      <span className={styles.gutter}>
        <span>{line.old}</span>
        <span>{line.new}</span>
        <span>{sign}</span>
      </span>
      <code>{marked(line)}</code>
      {line.clipped && <small>{t("diff.clipped")}</small>}
      {line.unterminated && <small>{t("diff.unterminated")}</small>}
    </div>
  );
});

/** A unified diff of any length that draws only the lines in view. */
export function DiffView({ diff, label }: { diff: DiffFile; label: string }) {
  const scroller = useRef<HTMLElement>(null);
  const { rows, digits, getItemKey } = useMemo(() => {
    const rows = diff.hunks.flatMap<Row>((hunk) => [hunk.heading, ...hunk.lines]);
    const highest = diff.hunks.at(-1)?.lines.reduce((most, line) => Math.max(most, line.old ?? 0, line.new ?? 0), 0);
    // A new function makes the virtualizer measure again, as it must when headings move.
    return { rows, digits: Math.max(2, String(highest).length), getItemKey: (index: number) => index };
  }, [diff]);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getItemKey,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => (typeof rows[index] === "string" ? headingHeight : lineHeight),
    overscan: 20,
  });
  const visible = virtualizer.getVirtualItems();
  const space = { "--digits": digits, height: virtualizer.getTotalSize(), paddingTop: visible[0]?.start };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <figure ref={scroller} className={styles.diff} tabIndex={0} aria-label={label}>
      <div style={space as CSSProperties}>
        {visible.map(({ index }) => {
          const row = rows[index] ?? "";
          return typeof row === "string" ? (
            <div key={index} className={styles.heading}>
              <code>@@ {row}</code>
            </div>
          ) : (
            <Line key={index} line={row} />
          );
        })}
      </div>
    </figure>
  );
}
