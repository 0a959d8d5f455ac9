import { ChevronDown, Ellipsis } from "lucide-react";
import { Popover } from "radix-ui";
import { type ComponentProps, type ReactNode, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { closeDialog, show, useLayout } from "../state/layout";
import { Button, IconButton } from "../ui/Button";
import type { Command } from "../ui/command";
import { Placeholder } from "../ui/Feedback";
import { Input, isEnter } from "../ui/Form";
import { List, rowHeight } from "../ui/List";
import type { ListSelection } from "../ui/listSelection";
import { DropdownMenu } from "../ui/Menu";
import { ranked } from "../ui/ranking";
import { useListSelection } from "../ui/useListSelection";
import styles from "./Picker.module.css";
import { Unloaded } from "./Unloaded";

export interface PickerRow {
  /** Tells it from every other row. A branch and a tag can have one name. */
  key: string;
  icon: ReactNode;
  name: string;
  hint?: string;
  /** Stands at the end of the row. */
  facts?: string;
  open: () => void;
  menu: Command[][];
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
  actions: (typed: string) => Command[];
}

const visibleRows = 12;

function closeAndRun(run: () => void) {
  closeDialog();
  run();
}

const closingFirst = (command: Command): Command => ({ ...command, run: () => closeAndRun(command.run) });

const menuOf = (row: PickerRow) => row.menu.map((group) => group.map(closingFirst));

/** A list to search and choose from, with a menu for each row. */
export function Picker({ label, prompt, query, rows: all, none, onNone, actions }: Props) {
  const { t } = useTranslation();
  const [filter, setFilter] = useState("");
  const [chosen, setChosen] = useState<ListSelection>();
  const list = useRef<HTMLDivElement>(null);
  const typed = filter.trim();
  const rows = ranked(all ?? [], typed);
  const selection = useListSelection(rows, {
    keyOf: (row) => row.key,
    fallback: rows[0],
    single: true,
    held: { value: chosen, onChange: setChosen },
  });
  const { current } = selection;

  function activate() {
    closeDialog();
    if (current) current.open();
    else onNone?.(typed);
  }

  function renderRow(index: number) {
    const row = rows[index];
    if (!row) return null;
    return (
      <>
        <button type="button" tabIndex={-1} className={styles.name} onClick={() => closeAndRun(row.open)}>
          {row.icon}
          <span className="clip">{row.name}</span>
          <span className="fill muted small">{row.hint}</span>
        </button>
        <span className={`muted small ${styles.facts}`}>{row.facts}</span>
        <DropdownMenu groups={menuOf(row)}>
          <IconButton tabIndex={row === current ? 0 : -1} label={t("branches.actions", { name: row.name })}>
            <Ellipsis />
          </IconButton>
        </DropdownMenu>
      </>
    );
  }

  function renderRows() {
    if (!all) return <Unloaded query={query} />;
    if (!current) return <Placeholder>{none}</Placeholder>;
    return (
      <List
        label={label}
        count={rows.length}
        selection={selection}
        onActivate={activate}
        renderRow={renderRow}
        menu={menuOf(current)}
      />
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
            setChosen(undefined);
          }}
          onKeyDown={(event) => {
            if (isEnter(event) && all) {
              event.preventDefault(); // or the button that gets the focus back is pressed too
              activate();
            } else if (event.key === "ArrowDown") list.current?.querySelector<HTMLElement>("[role=grid]")?.focus();
          }}
        />
      </header>
      <div
        ref={list}
        className={styles.rows}
        style={{ height: Math.max(3, Math.min(all?.length ?? 0, visibleRows)) * rowHeight }}
      >
        {renderRows()}
      </div>
      <footer>
        {actions(typed).map((action) => (
          <Button key={action.id} whyDisabled={action.whyDisabled} onClick={() => closeAndRun(action.run)}>
            {action.label}
          </Button>
        ))}
      </footer>
    </div>
  );
}
