import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type MouseEvent, type ReactNode, useCallback, useEffect, useId, useRef } from "react";
import { isMac } from "../api/desktop";
import type { MenuItem } from "./command";
import { keysOf } from "./keys";
import styles from "./List.module.css";
import type { Gesture } from "./listSelection";
import { ContextMenu } from "./Menu";
import type { SelectionControl } from "./useListSelection";

export const rowHeight = 28;
const overscan = 4;

function gestureOf(event: MouseEvent): Gesture {
  if (event.button === 2 || (isMac && event.ctrlKey)) return "menu";
  if (event.shiftKey) return "extend";
  return event.ctrlKey || event.metaKey ? "toggle" : "replace";
}

/** Any other click on a row only selects. */
export const isPlainClick = (event: MouseEvent) => event.button === 0 && gestureOf(event) === "replace";

/** Whether Escape here narrows a list's selection, and so must not close the dialog around it. */
export const narrowsSelection = ({ target }: Event) =>
  target instanceof Element && target.closest("[data-several=true]") !== null;

interface Props {
  label: string;
  count: number;
  height?: number;
  /** For a list in which some rows are taller than `height`. A new function says that they have moved. */
  heightOf?: (index: number) => number;
  selection: SelectionControl;
  /** Sees each key that the list itself has no use for, and returns whether it had one. */
  onKey?: (event: KeyboardEvent) => boolean;
  /** The space bar, on the selection. */
  onToggle?: () => void;
  /** The Enter key, on the selection. */
  onActivate?: () => void;
  onRange?: (first: number, last: number) => void;
  renderRow: (index: number) => ReactNode;
  /** Each new value scrolls to the current row. */
  reveal?: object;
  /** Each new value brings a row into view, once there is such a row. */
  scrollTo?: { index: number };
  /** Makes it the first to have the focus in a dialog. */
  isFirstField?: boolean;
  /** The menu of the selection. */
  menu?: MenuItem[][];
}

/** A list of any length that draws only the rows in view. It is one stop for Tab, and the arrows move within it. */
export function List({ label, count, height = rowHeight, selection, ...props }: Props) {
  const { heightOf, onToggle, onActivate, onRange, renderRow, menu, scrollTo } = props;
  const current = selection.index;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  // A row that leaves the view gives its elements to one that enters it, so scrolling makes no garbage.
  const slots = Math.ceil(innerHeight / height) + 2 * overscan;
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: heightOf ?? (() => height),
    // A new function makes the virtualizer measure again.
    getItemKey: useCallback((index: number) => index, [heightOf]),
    rangeExtractor: ({ startIndex, count: total }) => {
      const top = Math.max(0, Math.min(startIndex - overscan, total - slots));
      return Array.from({ length: Math.min(slots, total) }, (_, i) => top + i);
    },
    initialRect: { width: 0, height: innerHeight },
  });
  const rows = virtualizer.getVirtualItems();
  const { startIndex: first = 0, endIndex: last = 0 } = virtualizer.range ?? {};
  useEffect(() => onRange?.(first, last), [first, last]);
  const isThere = current >= 0 && current < count;
  // A row that merely moves must not pull the view along.
  useEffect(() => {
    if (props.reveal && isThere) virtualizer.scrollToIndex(current, { align: "auto" });
  }, [props.reveal, isThere]);

  const canScroll = scrollTo !== undefined && scrollTo.index < count;
  useEffect(() => {
    if (!canScroll) return;
    const isInView = scrollTo.index >= first && scrollTo.index < last;
    virtualizer.scrollToIndex(scrollTo.index, { align: isInView ? "auto" : "center" });
  }, [scrollTo, canScroll]);

  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    if (event.target instanceof Element && event.target.closest("button, select, [role=menu]")) return;
    const page = Math.floor(event.currentTarget.clientHeight / height);
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: count, Home: -count };
    if (event.key in steps && !event.altKey) {
      const next = Math.max(0, Math.min(count - 1, current + steps[event.key as keyof typeof steps]));
      virtualizer.scrollToIndex(next);
      selection.choose(next, event.shiftKey ? "extend" : "replace");
    } else if (keysOf(event) === "Mod+A" && selection.isMultiselectable) {
      selection.selectAll();
    } else if (event.key === "Escape" && selection.hasSeveral) {
      selection.narrow();
    } else if (event.key === " " && onToggle && current >= 0) {
      onToggle();
    } else if (event.key === "Enter" && onActivate && current >= 0) {
      onActivate();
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
      aria-multiselectable={selection.isMultiselectable}
      data-several={selection.hasSeveral}
      aria-activedescendant={rows.some((row) => row.index === current) ? `${id}-${current}` : undefined}
      onKeyDown={onKeyDown}
      // A menu below the last row would act on a row that was not clicked.
      onContextMenu={(event) => event.button === 2 && event.target === scroller.current && event.preventDefault()}
    >
      <div role="rowgroup" style={{ height: virtualizer.getTotalSize() }}>
        {rows.map(({ index, start, size }) => (
          <div
            key={index % slots}
            id={`${id}-${index}`}
            role="row"
            aria-rowindex={index + 1}
            aria-selected={selection.isSelected(index)}
            data-current={index === current}
            style={{ top: start, height: size }}
            onMouseDown={(event) => selection.choose(index, gestureOf(event))}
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
