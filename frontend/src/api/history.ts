import { keepPreviousData, queryOptions, useQueries, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import {
  Between,
  Details,
  LastChange,
  Messages,
  Page,
  Range,
  Reflog,
  Refresh,
  Rewritable,
  RowOf,
  SavePatch,
  Search as SearchHistory,
  Signature,
} from "../../wailsjs/go/app/History";
import { cache } from "./cache";
import { call } from "./call";
import type { HistoryPage, HistoryRow, HistoryScope, Search, WrittenCommit } from "./types";

const pageSize = 200;
/** Rows this far from the visible ones are read ahead. */
const margin = 100;

const pageKey = (scope: HistoryScope, number: number) => ["refs", "history", scope, number];

const pageQuery = (scope: HistoryScope, number: number) => ({
  queryKey: pageKey(scope, number),
  queryFn: ({ signal }: { signal: AbortSignal }) => call((c) => Page(c, scope, number), signal),
  gcTime: 5000,
});

export const seedFirstPage = (page: HistoryPage) => cache.setQueryData(pageKey({}, 0), page);

/** Reads the pages around the rows from `first` to `last`. `count` grows as the history is explored. */
export function useHistory(scope: HistoryScope, first: number, last: number) {
  const firstPage = Math.floor(Math.max(0, first - margin) / pageSize);
  const lastPage = Math.floor((last + margin) / pageSize);
  const pages = useQueries({
    queries: Array.from({ length: lastPage - firstPage + 1 }, (_, i) => pageQuery(scope, firstPage + i)),
  });

  const [extent, setExtent] = useState({ edition: -1, known: 0 });
  const newest = pages.reduce((best, { data }) => {
    if (!data) return best;
    const isNewer = data.edition === best.edition ? data.known > best.known : data.edition > best.edition;
    return isNewer ? { edition: data.edition, known: data.known } : best;
  }, extent);
  if (newest !== extent) setExtent(newest);

  const outdated = pages.findIndex((page) => page.isSuccess && !page.isFetching && page.data.edition < newest.edition);
  useEffect(() => {
    if (outdated >= 0) void cache.invalidateQueries({ queryKey: pageKey(scope, firstPage + outdated) });
  }, [scope, outdated, firstPage]);

  return {
    count: newest.known,
    isPending: newest.edition < 0,
    failed: pages.find((page) => page.isError),
    rowAt: (index: number): HistoryRow | undefined =>
      pages[Math.floor(index / pageSize) - firstPage]?.data?.rows[index % pageSize],
    /** As `rowOf`, but it asks the backend only about a commit that is not in these pages. */
    async rowOf(id: string) {
      for (const [offset, page] of pages.entries()) {
        const row = page.data?.rows.findIndex((other) => other.id === id) ?? -1;
        if (row >= 0) return (firstPage + offset) * pageSize + row;
      }
      return rowOf(scope, id);
    },
  };
}

/** The ids of the rows from `first` to `last`, or to the end of the history if that comes sooner. */
export async function readIds(scope: HistoryScope, first: number, last: number) {
  const firstPage = Math.floor(first / pageSize);
  const lastPage = Math.floor(last / pageSize);
  const ids: string[] = [];
  for (let number = firstPage; number <= lastPage; number++) {
    const { rows } = await cache.ensureQueryData(pageQuery(scope, number));
    ids.push(...rows.map((row) => row.id));
    if (rows.length < pageSize) break;
  }
  const skipped = firstPage * pageSize;
  return ids.slice(first - skipped, last - skipped + 1);
}

/** Those of the commits that are still in the history. */
export const useReachable = (scope: HistoryScope, ids: readonly string[]) =>
  useQuery({
    queryKey: ["refs", "reachable", scope, ids],
    async queryFn({ signal }) {
      // Any search will do but one by id, which also finds a commit that no ref has.
      const rows = await call((c) => Refresh(c, scope, { by: "message", text: "" }, [...ids]), signal);
      return rows.map((row) => row.id);
    },
    enabled: ids.length > 0,
    gcTime: 0,
  });

const commitQuery = (id: string) =>
  queryOptions({ queryKey: ["objects", "commit", id], queryFn: ({ signal }) => call((c) => Details(c, id), signal) });

export const useCommit = (id = "") => useQuery({ ...commitQuery(id), enabled: id !== "" });

/** Undefined if it cannot be read. The view that needs it says why. */
export const prefetchCommit = (id: string) => cache.ensureQueryData(commitQuery(id)).catch(() => undefined);

export const readCommit = async (id: string, signal?: AbortSignal) =>
  (await call((c) => Details(c, id), signal)).commit;

/** Takes "a..b" or "a...b". */
export const readRange = (typed: string, signal: AbortSignal) => call((c) => Range(c, typed), signal);

/** A commit's message as it was written. */
export const readMessage = async (id: string, signal: AbortSignal) =>
  (await call((c) => Messages(c, [id]), signal))[id] ?? "";

export const lastChangeOf = (path: string, signal: AbortSignal) => call((c) => LastChange(c, path), signal);

/** -1 if no branch or tag has the commit. */
export const rowOf = (scope: HistoryScope, commit: string, signal?: AbortSignal) =>
  call((c) => RowOf(c, scope, commit), signal);

/** A search can take minutes. Until it has caught up with a change, what it found before is kept true. */
export function useSearch(scope: HistoryScope, search: Search, limit: number) {
  const found = useQuery({
    queryKey: ["searches", scope, search, limit],
    queryFn: ({ signal }) => call((c) => SearchHistory(c, scope, search, limit), signal),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const ids = found.data?.map((row) => row.id) ?? [];
  const current = useQuery({
    queryKey: ["refs", "found", scope, search, ids],
    queryFn: ({ signal }) => call((c) => Refresh(c, scope, search, ids), signal),
    enabled: ids.length > 0,
    gcTime: 0,
  });
  return { query: found, rows: current.data ?? found.data, hasMore: ids.length === limit };
}

export const readFilesBetween = (from: string, to: string) => call((c) => Between(c, from, to));

export const useFilesBetween = (from = "", to = "") =>
  useQuery({
    queryKey: ["objects", "between", from, to],
    queryFn: ({ signal }) => call((c) => Between(c, from, to), signal),
    enabled: from !== "",
  });

/** The commits from `oldest` up to HEAD, each with its message as it was written. */
export async function readRewritable(oldest: string, signal: AbortSignal): Promise<WrittenCommit[]> {
  const commits = await call((c) => Rewritable(c, oldest), signal);
  const ids = commits.map((commit) => commit.id);
  const messages = await call((c) => Messages(c, ids), signal);
  return commits.map((commit) => ({ ...commit, message: messages[commit.id] ?? "" }));
}

/** Checking one starts gpg, so it waits until the selection has come to rest. */
export const useSignature = (id: string) =>
  useQuery({
    queryKey: ["objects", "signature", id],
    async queryFn({ signal }) {
      await new Promise((resolve) => setTimeout(resolve, 250));
      signal.throwIfAborted();
      return call((c) => Signature(c, id), signal);
    },
  });

/** `ref` is HEAD, or a branch's full name. */
export const useReflog = (ref: string, limit: number) =>
  useQuery({
    queryKey: ["refs", "reflog", ref, limit],
    queryFn: ({ signal }) => call((c) => Reflog(c, ref, limit), signal),
    placeholderData: keepPreviousData,
  });

/** Takes the oldest commit first. */
export const savePatch = (ids: string[], path: string, signal: AbortSignal) =>
  call((c) => SavePatch(c, ids, path), signal);
