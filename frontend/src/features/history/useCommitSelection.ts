import { t } from "i18next";
import { useEffect, useRef } from "react";
import { hasMovedOn } from "../../api/call";
import { useReachable } from "../../api/history";
import type { HistoryRow, HistoryScope } from "../../api/types";
import { attempt } from "../../state/activity";
import { refuse } from "../../state/refusal";
import type { Selection } from "../../state/selection";
import { commitsOf, select, useSelection } from "../../state/selection";
import type { Gesture, ListSelection } from "../../ui/listSelection";
import { afterGesture, everything, only, pruned } from "../../ui/listSelection";
import type { SelectionControl } from "../../ui/useListSelection";

/** A range is read whole, and a history can have millions of commits. */
const longestRange = 1000;

/** The rows of a list of commits, of which only some may have been read. */
export interface CommitSource {
  scope: HistoryScope;
  /** The position of the current row, or -1. */
  index: number;
  rowAt: (index: number) => HistoryRow | undefined;
  /** -1 if the commit has no row. */
  rowOf: (id: string) => Promise<number>;
  /** It stops at the end of the list. */
  readIds: (first: number, last: number) => Promise<string[]>;
  /** Selects one row alone, once that has been read. */
  selectRow: (index: number) => void;
  /** Says where the current row is, after any gesture but `selectRow`. */
  onMove?: (index: number) => void;
}

/** Two commits are compared. Of any other number, the current one is shown. */
async function selectionOf(commits: ListSelection, source: CommitSource): Promise<Selection> {
  const [one, other, third] = commits.keys;
  if (!one || !other) return { commit: commits.current };
  if (third) return { commit: commits.current, commits };
  const isNewer = (await source.rowOf(one)) < (await source.rowOf(other));
  return isNewer ? { commit: one, base: other, commits } : { commit: other, base: one, commits };
}

/** Undefined if the range is too long, which it says. */
async function readRange(from: number, to: number, source: CommitSource) {
  const first = Math.min(from, to);
  const last = Math.min(Math.max(from, to), first + longestRange);
  const ids = await source.readIds(first, last);
  if (ids.length <= longestRange) return ids;
  refuse(t("why.tooManyCommits", { limit: longestRange }));
  return undefined;
}

/** What `useListSelection` is to a list that is all there. History is read a page at a time, so a gesture may wait. */
export function useCommitSelection(source: CommitSource): SelectionControl & { ids: readonly string[] } {
  const stored = useSelection();
  const selection = commitsOf(stored);
  const gestures = useRef(0);

  /** A later gesture wins over one that is still reading. */
  function change(read: () => Promise<ListSelection | undefined>) {
    const gesture = ++gestures.current;
    void attempt(t("common.loading"), async (signal) => {
      const commits = await read();
      if (!commits) return;
      const next = await selectionOf(commits, source);
      const index = await source.rowOf(commits.current);
      if (gesture !== gestures.current || hasMovedOn(signal)) return;
      source.onMove?.(index);
      select(next);
    });
  }

  const reachable = useReachable(source.scope, stored.commits?.keys ?? []).data;
  useEffect(() => {
    if (!stored.commits || !reachable) return;
    const remaining = pruned(stored.commits, (id) => reachable.includes(id));
    if (!remaining) select({});
    else if (remaining !== stored.commits) change(async () => remaining);
  }, [reachable]);

  async function extendTo(index: number, { anchor }: ListSelection) {
    const from = await source.rowOf(anchor);
    const ids = await readRange(from < 0 ? index : from, index, source);
    const id = index < from ? ids?.[0] : ids?.at(-1);
    if (!ids || !id) return undefined;
    return afterGesture(selection, "extend", id, ids);
  }

  function choose(index: number, gesture: Gesture) {
    const id = source.rowAt(index)?.id;
    if (selection && gesture === "extend") {
      change(() => extendTo(index, selection));
    } else if (selection && id && gesture === "toggle") {
      change(async () => afterGesture(selection, gesture, id, []));
    } else if (gesture !== "menu" || !id || !selection?.keys.includes(id)) {
      gestures.current++;
      source.selectRow(index);
    }
  }

  async function readAll() {
    const ids = await readRange(0, longestRange, source);
    return ids && everything(selection, ids);
  }

  const ids = selection?.keys ?? [];
  return {
    ids,
    index: source.index,
    isMultiselectable: true,
    hasSeveral: ids.length > 1,
    isSelected: (index) => index === source.index || ids.includes(source.rowAt(index)?.id ?? ""),
    choose,
    selectAll: () => change(readAll),
    narrow: () => change(async () => selection && only(selection.current)),
  };
}
