import { useDeferredValue, useMemo, useState } from "react";
import { useFoundPoints } from "../../api/timeline";
import type { Moment } from "../../api/types";
import { useLayout } from "../../state/layout";
import { describe } from "./PointRow";
import { keyOf, type Row, rowsOf } from "./runs";

function mentions(moment: Moment, text: string) {
  const { title, facts } = describe({ moment, run: [moment] });
  const words = [title, moment.branch, moment.agent?.command, ...facts];
  return [...words, ...(moment.edits?.paths ?? []), ...(moment.loss?.files ?? [])]
    .join("\n")
    .toLowerCase()
    .includes(text);
}

/** The Timeline's rows, as they are searched and folded. */
export function useRows(moments: Moment[]) {
  const searching = useLayout((layout) => layout.searching);
  const [typed, setTyped] = useState("");
  const [unfolded, setUnfolded] = useState<ReadonlySet<string>>(new Set());
  const sought = searching ? typed.trim().toLowerCase() : "";
  const found = useFoundPoints(useDeferredValue(sought)).data;
  const rows = useMemo(() => {
    const isFound = new Set(found);
    const matches = (moment: Moment) => !sought || isFound.has(moment.id) || mentions(moment, sought);
    return rowsOf(moments.filter(matches), unfolded);
  }, [moments, sought, found, unfolded]);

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

  return { rows, typed, setTyped, toggleFolds, isUnfolded: (row: Row) => unfolded.has(keyOf(row)) };
}

export type Rows = ReturnType<typeof useRows>;
