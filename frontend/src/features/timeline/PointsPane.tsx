import { ChevronDown, Ellipsis, History, Plus, Search } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useSettings } from "../../api/settings";
import { usePoints } from "../../api/timeline";
import { deletePointsCommand, purgeCommand } from "../../commands/timeline";
import { CommandIconButton } from "../../components/CommandButton";
import { Unloaded } from "../../components/Unloaded";
import { byteSize, dayName, secondsOf } from "../../locales/time";
import { focusOn, show, useLayout } from "../../state/layout";
import { Button, IconButton } from "../../ui/Button";
import { Placeholder } from "../../ui/Feedback";
import { List } from "../../ui/List";
import type { ListSelection } from "../../ui/listSelection";
import { only } from "../../ui/listSelection";
import { DropdownMenu } from "../../ui/Menu";
import { Pane } from "../../ui/Pane";
import { SearchField } from "../../ui/SearchField";
import { useListSelection } from "../../ui/useListSelection";
import { useNow } from "../../ui/useNow";
import { PointRow } from "./PointRow";
import { type Row, rowKeyOf } from "./runs";
import styles from "./Timeline.module.css";
import type { Rows } from "./useRows";

const pointHeight = 52;

interface Props {
  list: Rows;
  isEmpty: boolean;
  shownRow?: Row;
  /** The rows, while several are selected. */
  several?: ListSelection;
  onSelect: (point: string | undefined, rows: ListSelection) => void;
  onlyOwn: boolean;
  onScope: (onlyOwn: boolean) => void;
}

export function PointsPane({ list, isEmpty, shownRow, several, onSelect, onlyOwn, onScope }: Props) {
  const { t } = useTranslation();
  const now = useNow();
  const query = usePoints();
  const days = useSettings().data?.settings.recovery.days;
  const searching = useLayout((layout) => layout.searching);
  const { rows, typed, setTyped, toggleFolds, isUnfolded } = list;
  const [first, setFirst] = useState(0);
  const selection = useListSelection(rows, {
    keyOf: rowKeyOf,
    held: {
      value: several ?? (shownRow && only(rowKeyOf(shownRow))),
      onChange: (next) => onSelect(rows.find((row) => rowKeyOf(row) === next.current)?.moment.id, next),
    },
  });
  const topDay = dayName(secondsOf((rows[first] ?? rows[0])?.moment.time ?? ""), now);
  // The first row of an unfolded run still stands for all of it.
  const selectedPoints = [...new Set(selection.items.flatMap((row) => row.run))];
  const erasing = [deletePointsCommand(selectedPoints), purgeCommand()];

  function renderRow(at: number) {
    const row = rows[at];
    return (
      row && (
        <PointRow row={row} topDay={topDay} now={now} isUnfolded={isUnfolded(row)} onFold={() => toggleFolds([row])} />
      )
    );
  }

  function renderPoints() {
    if (!query.data) return <Unloaded query={query} />;
    if (isEmpty) {
      return (
        <Placeholder icon={<History />} title={t("timeline.none.title")}>
          <p>{t("timeline.none.text")}</p>
        </Placeholder>
      );
    }
    return (
      <>
        <h3 className={styles.day}>{topDay || t("common.noMatch")}</h3>
        <List
          label={t("timeline.points")}
          count={rows.length}
          height={pointHeight}
          selection={selection}
          menu={[erasing]}
          onActivate={() => toggleFolds(selection.items)}
          onRange={setFirst}
          renderRow={renderRow}
        />
        <p className={`muted small ${styles.footer}`}>
          {t("timeline.summary", { count: query.data.moments.length, size: byteSize(query.data.bytes), days })}
        </p>
      </>
    );
  }

  const scopeOf = (own: boolean) => t(own ? "timeline.own" : "timeline.all");
  const scopes = [
    { id: "timeline.all", label: scopeOf(false), run: () => onScope(false) },
    { id: "timeline.own", label: scopeOf(true), run: () => onScope(true) },
  ];
  const header = (
    <>
      <h2 className="fill">{t("timeline.title")}</h2>
      <DropdownMenu groups={[scopes]}>
        <Button look="quiet" className="muted small">
          {scopeOf(onlyOwn)}
          <ChevronDown size={14} />
        </Button>
      </DropdownMenu>
      <IconButton
        label={t("timeline.search")}
        aria-pressed={searching}
        onClick={() => focusOn("points", { searching: !searching })}
      >
        <Search />
      </IconButton>
      <CommandIconButton command="timeline.save" label={t("timeline.save")}>
        <Plus />
      </CommandIconButton>
      <DropdownMenu groups={[erasing]}>
        <IconButton label={t("timeline.more")}>
          <Ellipsis />
        </IconButton>
      </DropdownMenu>
    </>
  );
  return (
    <Pane label={t("timeline.title")} header={header} shaded data-focus="timeline">
      {searching && (
        <SearchField
          name="points"
          label={t("timeline.search")}
          value={typed}
          onChange={setTyped}
          onClose={() => show({ searching: false })}
        />
      )}
      {renderPoints()}
    </Pane>
  );
}
