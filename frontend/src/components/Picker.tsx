import { ChevronDown, Ellipsis } from "lucide-react";
import { Popover } from "radix-ui";
import { type ComponentProps, type ReactNode, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { closeDialog, show, useLayout } from "../state/layout";
import { Button, IconButton } from "../ui/Button";
import { Placeholder } from "../ui/Feedback";
import { Input, isEnter } from "../ui/Form";
import { List, rowHeight } from "../ui/List";
import { DropdownMenu, type MenuItem } from "../ui/Menu";
import { ranked } from "../ui/ranking";
import styles from "./Picker.module.css";
import { Unloaded } from "./Unloaded";

export interface PickerRow {
  icon: ReactNode;
  name: string;
  hint?: string;
  /** Stands at the end of the row. */
  facts?: string;
  open: () => void;
  menu: MenuItem[][];
}

interface PopoverProps extends ComponentProps<typeof Button> {
  name: "branches" | "repositories";
  label: string;
  picker: ReactNode;
}

/** A toolbar button that opens a picker. */
export function PickerButton({ name, label, picker, children, ...button }: PopoverProps) {
  const isOpen = useLayout((layout) => layout.dialog === name);
  return (
    <Popover.Root open={isOpen} onOpenChange={(open) => show({ dialog: open ? name : undefined })}>
      <Popover.Trigger asChild>
        <Button look="quiet" aria-description={label} {...button}>
          {children}
          <ChevronDown size={14} className="muted" />
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content className={styles.popover} align="start" sideOffset={4} aria-label={label}>
          {picker}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

interface Props {
  label: string;
  prompt: string;
  query: ComponentProps<typeof Unloaded>["query"];
  /** Absent while they are being read. */
  rows?: PickerRow[];
  /** Shown when no row matches, and what Enter then does. */
  none: string;
  onNone?: (typed: string) => void;
  actions: (typed: string) => MenuItem[];
}

const visibleRows = 12;

const closing = (run?: () => void) => () => {
  closeDialog();
  run?.();
};

/** A list to search and choose from, with a menu for each row. */
export function Picker({ label, prompt, query, rows: all, none, onNone, actions }: Props) {
  const { t } = useTranslation();
  const [filter, setFilter] = useState("");
  const [selected, setSelected] = useState(0);
  const list = useRef<HTMLDivElement>(null);
  const typed = filter.trim();
  const rows = ranked(all ?? [], typed);
  const menuOf = (row?: PickerRow) =>
    row?.menu.map((group) => group.map((item) => ({ ...item, run: closing(item.run) })));
  const activate = (index: number) => closing(rows[index]?.open ?? (() => onNone?.(typed)))();

  function renderRow(index: number) {
    const row = rows[index];
    return (
      row && (
        <>
          <button type="button" tabIndex={-1} className={styles.name} onClick={() => activate(index)}>
            {row.icon}
            <span className="clip">{row.name}</span>
            <span className="fill muted small">{row.hint}</span>
          </button>
          <span className={`muted small ${styles.facts}`}>{row.facts}</span>
          <DropdownMenu groups={menuOf(row) ?? []}>
            <IconButton tabIndex={index === selected ? 0 : -1} label={t("branches.actions", { name: row.name })}>
              <Ellipsis />
            </IconButton>
          </DropdownMenu>
        </>
      )
    );
  }

  return (
    <div className={styles.picker}>
      <header>
        <Input
          aria-label={prompt}
          placeholder={prompt}
          value={filter}
          onChange={(text) => {
            setFilter(text);
            setSelected(0);
          }}
          onKeyDown={(event) => {
            if (isEnter(event) && all) {
              event.preventDefault(); // or the button that gets the focus back is pressed too
              activate(selected);
            } else if (event.key === "ArrowDown") list.current?.querySelector<HTMLElement>("[role=grid]")?.focus();
          }}
        />
      </header>
      <div
        ref={list}
        className={styles.rows}
        style={{ height: Math.max(3, Math.min(all?.length ?? 0, visibleRows)) * rowHeight }}
      >
        {!all ? (
          <Unloaded query={query} />
        ) : rows.length === 0 ? (
          <Placeholder>{none}</Placeholder>
        ) : (
          <List
            label={label}
            count={rows.length}
            selected={selected}
            onSelect={setSelected}
            onActivate={activate}
            renderRow={renderRow}
            menu={menuOf(rows[selected])}
          />
        )}
      </div>
      <footer>
        {actions(typed).map((action) => (
          <Button key={action.label} onClick={closing(action.run)}>
            {action.label}
          </Button>
        ))}
      </footer>
    </div>
  );
}
