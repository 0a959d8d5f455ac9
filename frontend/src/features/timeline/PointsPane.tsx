import { ChevronDown, Ellipsis, History, Plus, Search } from "lucide-react";
import { useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import { useSettings } from "../../api/settings";
import { usePoints } from "../../api/timeline";
import type { Moment } from "../../api/types";
import { askToSavePoint, deleteItem, purgeItem } from "../../commands/timeline";
import { Unloaded } from "../../components/Unloaded";
import { byteSize, dayName, secondsOf } from "../../locales/time";
import { focusOn, show, useLayout } from "../../state/layout";
import { Button, IconButton } from "../../ui/Button";
import { Placeholder } from "../../ui/Feedback";
import { List } from "../../ui/List";
import { DropdownMenu } from "../../ui/Menu";
import { Pane } from "../../ui/Pane";
import { SearchField } from "../../ui/SearchField";
import { useNow } from "../../ui/useNow";
import { describe, PointRow } from "./PointRow";
import { keyOf, type Row, rowsOf } from "./runs";
import styles from "./Timeline.module.css";

const pointHeight = 52;

function mentions(moment: Moment, text: string) {
  const { title, facts } = describe({ moment, run: [moment] });
  return [title, moment.branch, ...facts, ...(moment.loss?.files ?? [])].join("\n").toLowerCase().includes(text);
}

interface Props {
  moments: Moment[];
  selected?: Moment;
  onlyOwn: boolean;
  onScope: (onlyOwn: boolean) => void;
}

export function PointsPane({ moments, selected, onlyOwn, onScope }: Props) {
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
  const index = rows.findLastIndex(({ run }) => run.some(({ id }) => id === selected?.id));
  const topDay = dayName(secondsOf((rows[first] ?? rows[0])?.moment.time ?? ""), now);
  const erasing = [deleteItem(rows[index]?.run ?? []), purgeItem()];

  function toggleFold(row?: Row) {
    const next = new Set(unfolded);
    if (row && !next.delete(keyOf(row))) next.add(keyOf(row));
    setUnfolded(next);
  }

  function renderRow(at: number) {
    const row = rows[at];
    const isUnfolded = Boolean(row && unfolded.has(keyOf(row)));
    return row && <PointRow {...{ row, topDay, now, isUnfolded }} onFold={() => toggleFold(row)} />;
  }

  const scopeOf = (only: boolean) => t(only ? "timeline.own" : "timeline.all");
  const header = (
    <>
      <h2 className="fill">{t("timeline.title")}</h2>
      <DropdownMenu groups={[[false, true].map((only) => ({ label: scopeOf(only), run: () => onScope(only) }))]}>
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
      <IconButton label={t("timeline.save")} onClick={askToSavePoint}>
        <Plus />
      </IconButton>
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
      {!query.data ? (
        <Unloaded query={query} />
      ) : moments.length === 0 ? (
        <Placeholder icon={<History />} title={t("timeline.none.title")}>
          <p>{t("timeline.none.text")}</p>
        </Placeholder>
      ) : (
        <>
          <h3 className={styles.day}>{topDay || t("common.noMatch")}</h3>
          <List
            label={t("timeline.points")}
            count={rows.length}
            height={pointHeight}
            selected={index}
            menu={[erasing]}
            onSelect={(at) => show({ point: rows[at]?.moment.id })}
            onActivate={(at) => toggleFold(rows[at])}
            onRange={setFirst}
            renderRow={renderRow}
          />
          <p className={`muted small ${styles.footer}`}>
            {t("timeline.summary", { count: query.data.moments.length, size: byteSize(query.data.bytes), days })}
          </p>
        </>
      )}
    </Pane>
  );
}
