import {
  type ClipboardEvent,
  type CSSProperties,
  type ReactElement,
  type ReactNode,
  use,
  useMemo,
  useRef,
  useState,
} from "react";
import { useTranslation } from "react-i18next";
import { copyText } from "../../api/desktop";
import { isChanged } from "../../api/diffLine";
import type { DiffFile, DiffLine } from "../../api/types";
import type { MenuItem } from "../command";
import { ContextMenu } from "../Menu";
import { useHeight } from "../useSize";
import { Code } from "./Code";
import { selectedText } from "./copy";
import styles from "./DiffView.module.css";
import { HunkHeading, RestOfFile } from "./Dividers";
import { FindBar } from "./FindBar";
import { FlowContext } from "./flow";
import { FoundContext, isAt, rowsWith, useFoundRow } from "./found";
import { LineCell } from "./LineCell";
import { type Commenting, Notes, placeNotes } from "./notes";
import { hunkAt, isDivider, type Row, rowsOf } from "./rows";
import { type Picking, useCursor } from "./useCursor";
import { useSyntax } from "./useSyntax";
import { useVirtualRows } from "./useVirtualRows";

const expandBy = 20;

export interface ViewProps {
  options: { sideBySide: boolean; wrap: boolean };
  /** The same diff with every line, which `onExpand` asks for. */
  whole?: DiffFile;
  onExpand?: () => void;
  picking?: Picking;
  commenting?: Commenting;
  finding?: boolean;
  onEndFinding?: () => void;
  /** If set, the diff is of a whole file, and this stands before each line. */
  margin?: (line: DiffLine) => ReactNode;
  /** More for the context menu. */
  menu?: MenuItem[];
}

interface Props extends ViewProps {
  diff: DiffFile;
  /** The file's path. */
  label: string;
}

/** A diff of any length that draws only the lines in view. */
export function DiffView({
  diff,
  label,
  options,
  whole,
  onExpand,
  picking,
  commenting,
  finding,
  onEndFinding,
  margin,
  menu = [],
}: Props) {
  const { t } = useTranslation();
  const sideBySide = options.sideBySide && diff.added > 0 && diff.removed > 0;
  const wraps = options.wrap || sideBySide;
  const flow = use(FlowContext);
  const isWholeFile = Boolean(margin);
  const canExpand = Boolean(onExpand);

  const [revealed, setRevealed] = useState<Record<number, number>>({});
  const rows = useMemo(() => {
    const all = rowsOf(diff, sideBySide, { whole, revealed });
    if (isWholeFile) return all.filter((row) => !isDivider(row));
    return canExpand ? all : all.filter((row) => row.kind !== "rest");
  }, [diff, sideBySide, whole, revealed, isWholeFile, canExpand]);

  const fullest = whole ?? diff;
  const { digits, mixesEndings } = useMemo(() => survey(fullest), [fullest]);
  const tokensOf = useSyntax(fullest, label);

  const [typed, setTyped] = useState("");
  const [ownStep, setOwnStep] = useState<{ index: number }>();
  const found = use(FoundContext);
  const sought = finding ? typed : found.sought;
  const matches = useMemo(() => rowsWith(rows, finding ? typed : ""), [rows, finding, typed]);

  const scroller = useRef<HTMLElement>(null);
  const notes = useMemo(() => placeNotes(rows, commenting?.notes ?? []), [rows, commenting?.notes]);
  const [heightAbove, measureAbove] = useHeight(0);
  const offset = flow && flow.offset + heightAbove;
  const virtualizer = useVirtualRows(rows, { wraps, scroller, offset, withNotes: notes.byRow });
  const cursor = useCursor(rows, { picking, commenting, scrollTo, firstInView: () => virtualizer.range?.startIndex });
  const showsCursor = Boolean(picking || commenting || (finding && sought));
  const foundRow = useFoundRow(rows, label, (index) => virtualizer.measurementsCache[index]?.start);

  function scrollTo(index: number) {
    if (flow) scroller.current?.querySelector(`[data-index="${index}"]`)?.scrollIntoView({ block: "nearest" });
    else virtualizer.scrollToIndex(index);
  }

  function expand(gap: number) {
    setRevealed({ ...revealed, [gap]: (revealed[gap] ?? 0) + expandBy });
    onExpand?.();
  }

  function onFound(index: number) {
    setOwnStep({ index });
    cursor.moveTo(index);
    virtualizer.scrollToIndex(index, { align: "center" });
  }

  function onTyped(text: string) {
    setOwnStep(undefined);
    setTyped(text);
  }

  function endFinding() {
    setOwnStep(undefined);
    onEndFinding?.();
  }

  function stepAt(index: number, line: DiffLine) {
    if (finding) return ownStep?.index === index ? ownStep : undefined;
    return index === foundRow && found.line && isAt(found.line, line) ? found.line : undefined;
  }

  function onCopy(event: ClipboardEvent) {
    const text = selectedText(rows);
    if (text === undefined) return;
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  }

  function onContextMenu(index: number) {
    if (!cursor.isAt(index)) cursor.moveTo(index);
  }

  function drawCell(index: number, side: number, line: DiffLine | undefined, numbers: (number | undefined)[]) {
    if (!line) return <div className={styles.absent} />;
    return (
      <LineCell
        line={line}
        side={side}
        numbers={isWholeFile ? [line.new] : numbers}
        checked={isChanged(line) ? picking?.isChecked(line) : undefined}
        gutter={cursor.gutterOf(index, line)}
        onComment={commenting && ((extend) => commenting.onComment([line], extend))}
        margin={margin?.(line)}
        showsEnding={mixesEndings}
      >
        <Code line={line} tokens={tokensOf(line)} sought={sought} step={stepAt(index, line)} />
      </LineCell>
    );
  }

  function drawRow(row: Row, index: number): ReactElement {
    switch (row.kind) {
      case "hunk":
        return (
          <HunkHeading row={row} picking={picking} onExpand={canExpand ? () => expand(row.gap) : undefined}>
            {diff.hunks.length > 1 && commenting?.renderActions?.(row.lines)}
          </HunkHeading>
        );
      case "rest":
        return <RestOfFile onExpand={() => expand(row.gap)} />;
      case "line":
        return drawCell(index, 0, row.line, [row.line.old, row.line.new]);
      case "pair":
        return (
          <>
            {drawCell(index, 0, row.old, [row.old?.old])}
            {drawCell(index, 1, row.new, [row.new?.new])}
          </>
        );
    }
  }

  function discardItems({ discard }: Picking): MenuItem[] {
    if (!discard) return [];
    const hunk = hunkAt(rows, cursor.head).filter(isChanged);
    return [
      {
        id: "diff.discardLines",
        label: t("diff.discardLines", { count: cursor.lines.length }),
        whyDisabled: cursor.lines.length === 0 && t("why.noLines"),
        dangerous: true,
        run: () => discard(cursor.lines),
      },
      {
        id: "diff.discardHunk",
        label: t("diff.discardHunk"),
        whyDisabled: hunk.length === 0 && t("why.noHunk"),
        dangerous: true,
        run: () => discard(hunk),
      },
    ];
  }

  const copyItem = { id: "diff.copy", label: t("common.copy"), run: () => copyText(selectedText(rows) ?? "") };
  const items = virtualizer.getVirtualItems();
  const size: CSSProperties & { "--digits": number } = { "--digits": digits, minHeight: virtualizer.getTotalSize() };
  return (
    <>
      {finding && (
        <FindBar matches={matches} sought={typed} onChange={onTyped} onFound={onFound} onClose={endFinding} />
      )}
      {commenting && (
        <div ref={measureAbove}>
          <Notes notes={notes.loose} />
        </div>
      )}
      <ContextMenu groups={[[copyItem], picking ? discardItems(picking) : [], menu]}>
        <figure
          ref={scroller}
          className={styles.diff}
          data-wraps={wraps}
          data-flows={Boolean(flow)}
          tabIndex={flow && !commenting ? undefined : 0}
          aria-label={label}
          onKeyDown={cursor.onKeyDown}
          onCopy={onCopy}
        >
          <div style={size}>
            {items.map(({ index, start }, i) => {
              const row = rows[index];
              const previousEnd = items[i - 1]?.end ?? offset ?? 0;
              const below = notes.byRow.get(index);
              return (
                // biome-ignore lint/a11y/noStaticElementInteractions: the keyboard has the cursor
                <div
                  key={index}
                  ref={wraps || below ? virtualizer.measureElement : undefined}
                  className={styles.row}
                  style={{ marginTop: start - previousEnd }}
                  data-index={index}
                  data-cursor={index === foundRow || (showsCursor && cursor.isAt(index))}
                  onContextMenu={() => onContextMenu(index)}
                >
                  {row && drawRow(row, index)}
                  <Notes notes={below} isInPlace />
                </div>
              );
            })}
          </div>
        </figure>
      </ContextMenu>
    </>
  );
}

/** What each line's gutter needs to know of all the others. */
function survey(diff: DiffFile) {
  const lines = diff.hunks.flatMap((hunk) => hunk.lines);
  const highest = lines.reduce((most, line) => Math.max(most, line.old ?? 0, line.new ?? 0), 0);
  const hasCRLF = lines.some((line) => line.crlf);
  const hasLF = lines.some((line) => !line.crlf && !line.unterminated);
  return {
    digits: Math.max(2, String(highest).length),
    mixesEndings: hasCRLF && hasLF,
  };
}
