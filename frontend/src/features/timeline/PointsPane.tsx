import { ChevronDown, Ellipsis, History, Plus, Search } from "lucide-react";
import { useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import { useSettings } from "../../api/settings";
import { usePoints } from "../../api/timeline";
import type { Moment } from "../../api/types";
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
import { describe, PointRow } from "./PointRow";
import { keyOf, type Row, rowsOf } from "./runs";
import styles from "./Timeline.module.css";

const pointHeight = 52;

/** The last row inside a run has the point that the run itself is known by. */
const rowKeyOf = (row: Row) => (row.isInside ? `inside ${row.moment.id}` : keyOf(row));

function mentions(moment: Moment, text: string) {
  const { title, facts } = describe({ moment, run: [moment] });
  return [title, moment.branch, ...facts, ...(moment.loss?.files ?? [])].join("\n").toLowerCase().includes(text);
}

interface Props {
  moments: Moment[];
  selected?: Moment;
  /** The rows, while several are selected. */
  several?: ListSelection;
  onSelect: (point: string | undefined, rows: ListSelection) => void;
  onlyOwn: boolean;
  onScope: (onlyOwn: boolean) => void;
}

export function PointsPane({ moments, selected, several, onSelect, onlyOwn, onScope }: Props) {
  const { t } = useTranslation();
  const now = useNow();
  const query = usePoints();
  const days = useSettings().data?.settings.recovery.days;
  const searching = useLayout((layout) => layout.searching);
  const [typed, setTyped] = useState("");
  const [first, setFirst] = useState(0);
  const [unfolded, setUnfolded] = useState<ReadonlySet<string>>(new Set());
  const sought = searching ? typed.trim().toLowerCase() : "";
  const rows = useMemo(
    () => rowsOf(sought ? moments.filter((moment) => mentions(moment, sought)) : moments, unfolded),
    [moments, sought, unfolded],
  );
  const shownRow = rows.findLast(({ run }) => run.some(({ id }) => id === selected?.id));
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

  function toggleFolds(chosen: Row[]) {
    const runs = chosen.map(keyOf);
    const areUnfolded = runs.every((run) => unfolded.has(run));
    const next = new Set(unfolded);
    for (const run of runs) {
      if (areUnfolded) next.delete(run);
      else next.add(run);
    }
    setUnfolded(next);
  }

  function renderRow(at: number) {
    const row = rows[at];
    const isUnfolded = Boolean(row && unfolded.has(keyOf(row)));
    return (
      row && <PointRow row={row} topDay={topDay} now={now} isUnfolded={isUnfolded} onFold={() => toggleFolds([row])} />
    );
  }

  function renderPoints() {
    if (!query.data) return <Unloaded query={query} />;
    if (moments.length === 0) {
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
