import { defaultRangeExtractor, type Range, useVirtualizer } from "@tanstack/react-virtual";
import { type ClipboardEvent, type CSSProperties, type ReactNode, useCallback, useMemo, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { copyText } from "../../api/desktop";
import { isChanged } from "../../api/diffLine";
import type { DiffFile, DiffLine } from "../../api/types";
import { ContextMenu, type MenuItem } from "../Menu";
import { Code } from "./Code";
import { placeOf, selectedText } from "./copy";
import styles from "./DiffView.module.css";
import { FindBar } from "./FindBar";
import { HeadingRow, LineCell } from "./Rows";
import { rowsOf } from "./rows";
import { type Picking, useCursor } from "./useCursor";
import { useSyntax } from "./useSyntax";

const lineHeight = 20;
const headingHeight = 26;
const expandBy = 20;

export interface ViewProps {
  options: { sideBySide: boolean; wrap: boolean };
  /** The same diff with every line, which `onExpand` asks for. */
  whole?: DiffFile;
  onExpand?: () => void;
  picking?: Picking;
  finding?: boolean;
  onEndFinding?: () => void;
  /** If set, the diff is of a whole file, and this stands before each line. */
  margin?: (line: DiffLine) => ReactNode;
  /** More for the context menu. */
  menu?: MenuItem[];
}

/** A diff of any length that draws only the lines in view. Its label is the file's path. */
export function DiffView({
  diff,
  label,
  options,
  whole,
  onExpand,
  picking,
  finding,
  onEndFinding,
  margin,
  menu = [],
}: ViewProps & { diff: DiffFile; label: string }) {
  const { t } = useTranslation();
  const sideBySide = options.sideBySide && diff.added > 0 && diff.removed > 0;
  const wraps = options.wrap || sideBySide;
  const [revealed, setRevealed] = useState<Record<number, number>>({});
  const [typed, setTyped] = useState("");
  const sought = finding ? typed : "";
  const tokensOf = useSyntax(whole ?? diff, label);
  const { rows, digits, mixesEndings } = useMemo(() => {
    const all = rowsOf(diff, sideBySide, { whole, revealed });
    const lines = (whole ?? diff).hunks.flatMap((hunk) => hunk.lines);
    return {
      rows: all.filter((row) => Array.isArray(row) || (!margin && (onExpand || row.lines.length > 0))),
      digits: String(lines.reduce((most, line) => Math.max(most, line.old ?? 0, line.new ?? 0), 10)).length,
      mixesEndings: lines.some((line) => line.crlf) && lines.some((line) => !line.crlf && !line.unterminated),
    };
  }, [diff, sideBySide, whole, revealed, Boolean(margin), Boolean(onExpand)]);

  const scroller = useRef<HTMLElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    // A new function makes it measure again, as it must when rows move.
    getItemKey: useCallback((index: number) => `${index} ${wraps} ${Array.isArray(rows[index])}`, [rows, wraps]),
    getScrollElement: () => scroller.current,
    estimateSize: (index) => (Array.isArray(rows[index]) ? lineHeight : headingHeight),
    overscan: 20,
    // A selection lasts only while the rows at its ends are in the page.
    rangeExtractor(range: Range) {
      const { anchorNode = null, focusNode = null } = getSelection() ?? {};
      const ends = [anchorNode, focusNode].flatMap((node) =>
        scroller.current?.contains(node) ? (placeOf(node, 0)?.row ?? []) : [],
      );
      return [...new Set([...defaultRangeExtractor(range), ...ends.filter((row) => row < range.count)])].sort(
        (a, b) => a - b,
      );
    },
  });
  const cursor = useCursor(rows, picking, (row) => virtualizer.scrollToIndex(row));

  function onCopy(event: ClipboardEvent) {
    const text = selectedText(rows);
    if (text === undefined) return;
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  }

  function draw(index: number) {
    const row = rows[index] ?? [];
    if (!Array.isArray(row)) {
      const expand = () => {
        setRevealed({ ...revealed, [row.gap]: (revealed[row.gap] ?? 0) + expandBy });
        onExpand?.();
      };
      return <HeadingRow heading={row} picking={picking} onExpand={onExpand && expand} />;
    }
    return row.map((line, side) =>
      line ? (
        <LineCell
          key={side}
          line={line}
          side={side}
          numbers={margin ? [line.new] : sideBySide ? [side ? line.new : line.old] : [line.old, line.new]}
          checked={isChanged(line) ? picking?.isChecked(line) : undefined}
          gutter={cursor.gutterOf(index, line)}
          margin={margin?.(line)}
          showsEnding={mixesEndings}
        >
          <Code line={line} tokens={tokensOf(line)} sought={sought} />
        </LineCell>
      ) : (
        <div key={side} className={styles.absent} />
      ),
    );
  }

  const hunk = rows.slice(0, cursor.head + 1).findLast((row) => !Array.isArray(row));
  const discard = (label: string, lines: DiffLine[]) => ({
    label,
    dangerous: true,
    disabled: lines.length === 0,
    run: () => picking?.discard(lines),
  });
  const discards = picking && [
    discard(t("diff.discardLines", { count: cursor.lines.length }), cursor.lines),
    discard(t("diff.discardHunk"), hunk && !Array.isArray(hunk) ? hunk.lines.filter(isChanged) : []),
  ];
  const copy = { label: t("common.copy"), run: () => copyText(selectedText(rows) ?? "") };

  let drawnTo = 0;
  return (
    <>
      {finding && (
        <FindBar
          rows={rows}
          sought={typed}
          onChange={setTyped}
          onClose={onEndFinding}
          onFound={(row) => {
            cursor.moveTo(row);
            virtualizer.scrollToIndex(row, { align: "center" });
          }}
        />
      )}
      <ContextMenu groups={[[copy], discards ?? [], menu]}>
        <figure
          ref={scroller}
          className={styles.diff}
          data-wraps={wraps}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
          tabIndex={0}
          aria-label={label}
          onKeyDown={cursor.onKeyDown}
          onCopy={onCopy}
        >
          <div style={{ "--digits": digits, minHeight: virtualizer.getTotalSize() } as CSSProperties}>
            {virtualizer.getVirtualItems().map(({ index, start, end }) => {
              const marginTop = start - drawnTo;
              drawnTo = end;
              return (
                // biome-ignore lint/a11y/noStaticElementInteractions: the keyboard has the cursor
                <div
                  key={index}
                  ref={wraps ? virtualizer.measureElement : undefined}
                  className={styles.row}
                  style={{ marginTop }}
                  data-index={index}
                  data-cursor={cursor.isAt(index) && Boolean(picking || sought)}
                  onContextMenu={() => cursor.isAt(index) || cursor.moveTo(index)}
                >
                  {draw(index)}
                </div>
              );
            })}
          </div>
        </figure>
      </ContextMenu>
    </>
  );
}
