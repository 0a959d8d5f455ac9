import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type MouseEvent, type ReactNode, useEffect, useId, useRef } from "react";
import styles from "./List.module.css";
import { ContextMenu, type MenuItem } from "./Menu";

export const rowHeight = 28;
const overscan = 4;

/** Shift extends a selection, Ctrl or ⌘ adds to it, and a menu keeps it. */
export type Gesture = "replace" | "extend" | "toggle" | "menu";

const gestureOf = (event: MouseEvent): Gesture =>
  event.button === 2 ? "menu" : event.shiftKey ? "extend" : event.ctrlKey || event.metaKey ? "toggle" : "replace";

interface Props {
  label: string;
  count: number;
  height?: number;
  /** The position of the selected row, or -1. */
  selected: number;
  onSelect: (index: number, how: Gesture) => void;
  /** The rows that are selected along with it. */
  isAlsoSelected?: (index: number) => boolean;
  /** Sees each key that the list itself has no use for, and returns whether it had one. */
  onKey?: (event: KeyboardEvent) => boolean;
  /** The space bar, on the selected row. */
  onToggle?: (index: number) => void;
  /** The Enter key, on the selected row. */
  onActivate?: (index: number) => void;
  onRange?: (first: number, last: number) => void;
  renderRow: (index: number) => ReactNode;
  /** Each new value scrolls to the selected row. */
  reveal?: object;
  /** Makes it the first to have the focus in a dialog. */
  isFirstField?: boolean;
  /** The menu of the selected row. */
  menu?: MenuItem[][];
}

/** A list of any length that draws only the rows in view. It is one stop for Tab, and the arrows move within it. */
export function List({ label, count, height = rowHeight, selected, ...props }: Props) {
  const { onSelect, onToggle, onActivate, onRange, renderRow, menu } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  // A row that leaves the view gives its elements to one that enters it, so scrolling makes no garbage.
  const slots = Math.ceil(innerHeight / height) + 2 * overscan;
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => height,
    rangeExtractor: ({ startIndex, count: total }) => {
      const top = Math.max(0, Math.min(startIndex - overscan, total - slots));
      return Array.from({ length: Math.min(slots, total) }, (_, i) => top + i);
    },
    initialRect: { width: 0, height: innerHeight },
  });
  const rows = virtualizer.getVirtualItems();
  const { startIndex: first = 0, endIndex: last = 0 } = virtualizer.range ?? {};
  useEffect(() => onRange?.(first, last), [first, last]);
  const isThere = selected >= 0 && selected < count;
  // A row that merely moves must not pull the view along.
  useEffect(() => {
    if (props.reveal && isThere) virtualizer.scrollToIndex(selected, { align: "auto" });
  }, [props.reveal, isThere]);

  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    if (event.target instanceof Element && event.target.closest("button, select, [role=menu]")) return;
    const page = Math.floor(event.currentTarget.clientHeight / height);
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: count, Home: -count };
    if (event.key in steps && !event.altKey) {
      const next = Math.max(0, Math.min(count - 1, selected + steps[event.key as keyof typeof steps]));
      virtualizer.scrollToIndex(next);
      onSelect(next, event.shiftKey ? "extend" : "replace");
    } else if (event.key === " " && onToggle && selected >= 0) {
      onToggle(selected);
    } else if (event.key === "Enter" && onActivate && selected >= 0) {
      onActivate(selected);
    } else if (!props.onKey?.(event)) {
      return;
    }
    event.preventDefault();
  }

  // A table cannot be laid out virtually, and a list box cannot hold check boxes.
  // biome-ignore-start lint/a11y/useSemanticElements: see above
  // biome-ignore-start lint/a11y/useFocusableInteractive: the grid keeps the focus, and names its active row
  const list = (
    <div
      ref={scroller}
      role="grid"
      tabIndex={0}
      className={styles.list}
      aria-label={label}
      data-first-field={props.isFirstField}
      aria-rowcount={count}
      aria-multiselectable={Boolean(props.isAlsoSelected)}
      aria-activedescendant={rows.some((row) => row.index === selected) ? `${id}-${selected}` : undefined}
      onKeyDown={onKeyDown}
      // A menu below the last row would act on a row that was not clicked.
      onContextMenu={(event) => event.button === 2 && event.target === scroller.current && event.preventDefault()}
    >
      <div role="rowgroup" style={{ height: virtualizer.getTotalSize() }}>
        {rows.map(({ index, start }) => (
          <div
            key={index % slots}
            id={`${id}-${index}`}
            role="row"
            aria-rowindex={index + 1}
            aria-selected={index === selected || Boolean(props.isAlsoSelected?.(index))}
            style={{ top: start, height }}
            onMouseDown={(event) => onSelect(index, gestureOf(event))}
          >
            <div role="gridcell">{renderRow(index)}</div>
          </div>
        ))}
      </div>
    </div>
  );
  // biome-ignore-end lint/a11y/useFocusableInteractive: the grid keeps the focus, and names its active row
  // biome-ignore-end lint/a11y/useSemanticElements: see above
  return menu ? <ContextMenu groups={menu}>{list}</ContextMenu> : list;
}
