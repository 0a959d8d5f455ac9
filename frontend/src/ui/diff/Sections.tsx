import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, use, useCallback, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { type Flow, FlowContext, type FoundPlace } from "./flow";
import { FoundContext } from "./found";
import styles from "./Sections.module.css";

export const headingHeight = 34;

/** The changed lines, and a few around them. */
export const guessHeight = ({ added = 0, removed = 0 }) => headingHeight + 20 * (added + removed + 7);

interface Props<File> {
  label: string;
  files: File[];
  heightOf: (file: File) => number;
  wraps: boolean;
  /** The file to show. Each new `reveal` goes to its top again. */
  path?: string;
  reveal?: object;
  /** The user has scrolled to a file, or pressed in it. */
  onChoose: (path: string) => void;
  onLastInView?: (path: string) => void;
  renderFile: (file: File) => ReactNode;
}

/** Several files in one scroll. Only those near the view are drawn. */
export function Sections<File extends { path: string }>({ label, files, wraps, path, reveal, ...props }: Props<File>) {
  const scroller = useRef<HTMLElement>(null);
  const virtualizer = useVirtualizer({
    count: files.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => files[index]?.path ?? index, [files]),
    estimateSize: (index) => (files[index] ? props.heightOf(files[index]) : 0),
    overscan: 0,
  });
  // A file that is partly in view grows downwards, as when more of its lines are asked for.
  virtualizer.shouldAdjustScrollPositionOnItemSizeChange = ({ end }) => end <= (virtualizer.scrollOffset ?? 0);

  // The file that the user's own scrolling chose. It is unset while the view follows a choice made elsewhere.
  const scrolledTo = useRef<string>(undefined);
  const index = files.findIndex((file) => file.path === path);
  const { line } = use(FoundContext);
  const [place, setPlace] = useState<FoundPlace>();
  const foundAt = line?.path === path && place?.line === line ? place?.offset : undefined;
  function follow() {
    scrolledTo.current = undefined;
    if (foundAt !== undefined) virtualizer.scrollToOffset(foundAt, { align: "center" });
    else if (index >= 0) virtualizer.scrollToIndex(index, { align: "start" });
  }
  useEffect(() => {
    if (path !== scrolledTo.current) follow();
  }, [path, index >= 0]);
  useEffect(() => {
    if (reveal) follow();
  }, [reveal]);
  useEffect(() => {
    if (!line) return;
    scrolledTo.current = undefined;
    props.onChoose(line.path);
  }, [line]);
  // The rows above it may turn out higher than they were taken to be.
  useEffect(() => {
    if (foundAt !== undefined && scrolledTo.current === undefined) follow();
  }, [place]);

  const sections = virtualizer.getVirtualItems();
  useKeptPlace(scroller, files, { path, start: virtualizer.measurementsCache[index]?.start });
  const last = files[sections.at(-1)?.index ?? 0]?.path;
  useEffect(() => {
    if (last !== undefined) props.onLastInView?.(last);
  }, [last]);

  function takeOver() {
    scrolledTo.current ??= path ?? files[0]?.path;
  }

  function onScroll() {
    const top = virtualizer.getVirtualItemForOffset((scroller.current?.scrollTop ?? 0) + headingHeight - 1);
    if (scrolledTo.current !== undefined) choose(files[top?.index ?? 0]);
  }

  function choose(file?: File) {
    if (!file || file.path === scrolledTo.current) return;
    scrolledTo.current = file.path;
    props.onChoose(file.path);
  }

  return (
    <figure
      ref={scroller}
      className={styles.scroll}
      data-wraps={wraps}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
      tabIndex={0}
      aria-label={label}
      onWheel={takeOver}
      onKeyDown={takeOver}
      onPointerDown={takeOver}
      onScroll={onScroll}
    >
      <div style={{ height: virtualizer.getTotalSize() }}>
        {sections.map(({ key, index: position, start, size }) => (
          <div
            key={key}
            ref={virtualizer.measureElement}
            data-index={position}
            style={{ top: start }}
            onPointerDown={() => choose(files[position])}
          >
            <InFlow scroller={scroller} offset={start + headingHeight} size={size} onFoundAt={setPlace}>
              {files[position] && props.renderFile(files[position])}
            </InFlow>
          </div>
        ))}
      </div>
    </figure>
  );
}

/** When the files change, the one that is being read stays where it is, whatever comes or goes above it. */
function useKeptPlace(scroller: Flow["scroller"], files: unknown[], now: { path?: string; start?: number }) {
  const before = useRef({ files, ...now });
  useLayoutEffect(() => {
    const { path, start, files: earlier } = before.current;
    before.current = { files, ...now };
    if (earlier === files || path !== now.path || start === undefined || now.start === undefined) return;
    scroller.current?.scrollBy(0, now.start - start);
  });
}

function InFlow({ scroller, offset, size, onFoundAt, children }: Flow & { children: ReactNode }) {
  const flow = useMemo(() => ({ scroller, offset, size, onFoundAt }), [scroller, offset, size, onFoundAt]);
  return <FlowContext value={flow}>{children}</FlowContext>;
}

interface SectionProps {
  heading: ReactNode;
  /** While its diff is read, it keeps the height that it was taken to need. */
  isLoading?: boolean;
  children?: ReactNode;
}

/** One of the files of `Sections`. */
export function Section({ heading, isLoading, children }: SectionProps) {
  const size = use(FlowContext)?.size;
  return (
    <div className={styles.section} style={{ height: isLoading ? size : undefined }}>
      <h3 style={{ height: headingHeight }}>
        <span className="row">{heading}</span>
      </h3>
      {children}
    </div>
  );
}
