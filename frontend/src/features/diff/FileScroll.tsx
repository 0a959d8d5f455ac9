import { useVirtualizer } from "@tanstack/react-virtual";
import { type RefObject, useEffect, useMemo, useRef } from "react";
import { useTranslation } from "react-i18next";
import type { Comparison, FileChange } from "../../api/types";
import { StoredDiff } from "../../components/StoredDiff";
import { useDiffOptions } from "../../state/diffOptions";
import { selectFiles } from "../../state/selection";
import { useStoredDiff } from "../../state/storedDiff";
import { FlowContext } from "../../ui/diff/flow";
import { FileLabel, LineCounts } from "../../ui/File";
import { only } from "../../ui/listSelection";
import { useExplain } from "./DiffButtons";
import styles from "./DiffPane.module.css";

type File = Comparison["file"] & Partial<Pick<FileChange, "added" | "removed">>;

const headingHeight = 34;

/** The changed lines, and a few around them. */
const guessHeight = ({ added = 0, removed = 0 }: File) => headingHeight + 20 * (added + removed + 7);

/** All files of a commit in one scroll. Only those near the view are read. */
export function FileScroll({ current, files }: { current: Comparison; files: File[] }) {
  const { t } = useTranslation();
  const wraps = useDiffOptions(({ wrap, sideBySide }) => wrap || sideBySide);
  const scroller = useRef<HTMLElement>(null);
  const virtualizer = useVirtualizer({
    count: files.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => guessHeight(files[index] ?? current.file),
    overscan: 0,
  });
  // A file that is partly in view grows downwards, as when more of its lines are asked for.
  virtualizer.shouldAdjustScrollPositionOnItemSizeChange = ({ end }) => end <= (virtualizer.scrollOffset ?? 0);

  // The file that the user's own scrolling chose. It is unset while the view follows a choice made elsewhere.
  const scrolledTo = useRef<string>(undefined);
  const { path } = current.file;
  useEffect(() => {
    if (path === scrolledTo.current) return;
    scrolledTo.current = undefined;
    virtualizer.scrollToIndex(
      files.findIndex((file) => file.path === path),
      { align: "start" },
    );
  }, [path]);

  function takeOver() {
    scrolledTo.current ??= path;
  }

  function onScroll() {
    const top =
      files[virtualizer.getVirtualItemForOffset((scroller.current?.scrollTop ?? 0) + headingHeight)?.index ?? 0];
    if (scrolledTo.current !== undefined) choose(top);
  }

  function choose(file?: File) {
    if (!file || file.path === scrolledTo.current) return;
    scrolledTo.current = file.path;
    selectFiles(only(file.path));
  }

  return (
    <figure
      ref={scroller}
      className={styles.scroll}
      data-wraps={wraps}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
      tabIndex={0}
      aria-label={t("diff.allFiles")}
      onWheel={takeOver}
      onKeyDown={takeOver}
      onPointerDown={takeOver}
      onScroll={onScroll}
    >
      <div style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start, size }) => {
          const file = files[index];
          return (
            <div
              key={index}
              ref={virtualizer.measureElement}
              data-index={index}
              style={{ top: start }}
              onPointerDown={() => choose(file)}
            >
              {file && <Section comparison={{ ...current, file }} scroller={scroller} start={start} size={size} />}
            </div>
          );
        })}
      </div>
    </figure>
  );
}

interface SectionProps {
  comparison: Comparison;
  scroller: RefObject<HTMLElement | null>;
  start: number;
  /** What it is taken to need, which it keeps while it is read. */
  size: number;
}

function Section({ comparison, scroller, start, size }: SectionProps) {
  const stored = useStoredDiff(comparison);
  const explain = useExplain(comparison);
  const flow = useMemo(() => ({ scroller, offset: start + headingHeight }), [scroller, start]);
  const diff = stored.query.data?.diff;
  return (
    <div className={styles.section} style={{ height: stored.query.isPending ? size : undefined }}>
      <h3 style={{ height: headingHeight }}>
        <span className="row">
          <FileLabel file={comparison.file}>{diff && <LineCounts {...diff} />}</FileLabel>
        </span>
      </h3>
      <FlowContext value={flow}>
        <StoredDiff stored={stored} menu={explain} />
      </FlowContext>
    </div>
  );
}
