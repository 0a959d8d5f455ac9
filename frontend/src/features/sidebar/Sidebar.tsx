import { ListFilter } from "lucide-react";
import { type KeyboardEvent, useCallback, useDeferredValue, useEffect, useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import { useSession } from "../../api/call";
import { useStatus } from "../../api/changes";
import { useBoard } from "../../api/pulls";
import { useMarks, useRefs, useStashes } from "../../api/refs";
import { useAgents, useCurrentWorktrees } from "../../api/review";
import { useSync } from "../../api/sync";
import { Unloaded } from "../../components/Unloaded";
import { setOpen, useFolds } from "../../state/folds";
import { useReviewing } from "../../state/reviewing";
import { Placeholder } from "../../ui/Feedback";
import { List, rowHeight } from "../../ui/List";
import { type ListSelection, only } from "../../ui/listSelection";
import { SearchField } from "../../ui/SearchField";
import { useListSelection } from "../../ui/useListSelection";
import { activate, menuOf } from "./actions";
import { type Row, rowsOf } from "./rows";
import styles from "./Sidebar.module.css";
import { SidebarRow } from "./SidebarRow";

const heights: Partial<Record<Row["kind"], number>> = { section: 32, worktree: 42 };

/** The worktrees, branches, remotes, tags and stashes. */
export function Sidebar() {
  const { t } = useTranslation();
  // There can be thousands of refs, and the first frame does not wait for them.
  const isShown = useSession((session) => session.isShown);
  return (
    <nav aria-label={t("sidebar.title")} className={styles.sidebar}>
      {isShown && <Contents />}
    </nav>
  );
}

function Contents() {
  const { t } = useTranslation();
  const query = useRefs();
  const refs = query.data;
  const marks = useMarks(Boolean(refs)).data;
  const worktrees = useCurrentWorktrees();
  const stashes = useStashes().data;
  const branch = useStatus().data?.branch || "HEAD";
  const remotes = useSync().data?.sync.remotes ?? [];
  const agents = useAgents();
  const board = useBoard();
  const folds = useFolds();
  const [typed, setTyped] = useState("");
  const filter = useDeferredValue(typed);

  const rows = useMemo(
    () =>
      refs
        ? rowsOf({ refs, marks, worktrees: worktrees ?? [], stashes: stashes ?? [], board, branch }, { filter, folds })
        : [],
    [refs, marks, worktrees, stashes, board, branch, filter, folds],
  );
  const heightOf = useCallback((index: number) => heights[rows[index]?.kind ?? "ref"] ?? rowHeight, [rows]);
  const [chosen, setChosen] = useState<ListSelection>();
  const reviewed = useReviewing(({ shown, subject }) => shown && subject?.worktree);
  useEffect(() => {
    if (reviewed) setChosen(only(`worktree ${reviewed}`));
  }, [reviewed]);
  const selection = useListSelection(rows, { keyOf: (row) => row.key, held: { value: chosen, onChange: setChosen } });
  const { current } = selection;
  const mergedCount =
    marks?.branches.filter(({ name, merged, isLongLived }) => merged && !isLongLived && name !== `refs/heads/${branch}`)
      .length ?? 0;

  function onKey({ key }: KeyboardEvent) {
    if (!current || !("isOpen" in current) || (key !== "ArrowLeft" && key !== "ArrowRight")) return false;
    setOpen(current.key, key === "ArrowRight");
    return true;
  }

  function renderList() {
    if (!refs) return <Unloaded query={query} />;
    if (rows.length === 0) return <Placeholder>{t("common.noMatch")}</Placeholder>;
    return (
      <List
        label={t("branches.title")}
        count={rows.length}
        heightOf={heightOf}
        selection={selection}
        menu={menuOf(selection.items, branch, remotes, agents)}
        onKey={onKey}
        onToggle={() => current && activate(current, branch, "glance")}
        onActivate={() => current && activate(current, branch, "enter")}
        renderRow={(index) => rows[index] && <SidebarRow row={rows[index]} branch={branch} mergedCount={mergedCount} />}
      />
    );
  }

  return (
    <>
      <SearchField
        name="refs"
        icon={<ListFilter size={14} className="muted" />}
        label={t("sidebar.filter")}
        value={typed}
        onChange={setTyped}
      />
      {renderList()}
    </>
  );
}
