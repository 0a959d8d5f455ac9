import { hashKey, keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { Committer, CountLines, Diff, Find, FindMoves, OpenIn, Status } from "../../wailsjs/go/app/Changes";
import { Situation } from "../../wailsjs/go/app/Conflicts";
import { cache } from "./cache";
import { call } from "./call";
import type { Comparison, DiffRequest, Status as WorktreeStatus } from "./types";

const statusQuery = queryOptions({ queryKey: ["files", "status"], queryFn: ({ signal }) => call(Status, signal) });

export const useStatus = () => useQuery(statusQuery);

export const readStatus = () => cache.ensureQueryData(statusQuery);

/** The status of this moment. The cached one lags behind a change until the watcher reports it. */
export const readFreshStatus = () => call(Status);

/** Calls back after each read of the status, and returns the way to stop. */
export function onStatus(listener: (status: WorktreeStatus) => void) {
  const hash = hashKey(statusQuery.queryKey);
  return cache.getQueryCache().subscribe((event) => {
    const isRead = event.type === "updated" && event.action.type === "success";
    if (isRead && event.query.queryHash === hash) listener(event.query.state.data);
  });
}

/** The files whose changes are waiting to come back, and so are not in the status. */
export async function readSetAsidePaths() {
  const { setAside } = await call(Situation);
  return new Set(setAside.flatMap((work) => work.files.map((file) => file.path)));
}

export const seedStatus = (status: WorktreeStatus) => cache.setQueryData(statusQuery.queryKey, status);

/** Past this many changes, their lines are not counted, and moves are not looked for. */
const mostCounted = 300;

function useFewChanges() {
  const { head = "", changes: all = [] } = useStatus().data ?? {};
  const changes = all.length <= mostCounted ? all : [];
  return { head, changes, untracked: changes.filter(({ kind }) => kind === "untracked").map(({ path }) => path) };
}

/** The old name of each untracked file that was moved, by path. */
export function useMoves() {
  const { head, changes, untracked } = useFewChanges();
  const enabled = untracked.length > 0 && changes.some(({ kind }) => kind === "deleted");
  const { data } = useQuery({
    enabled,
    queryKey: ["files", "moves", head, untracked],
    queryFn: ({ signal }) => call((c) => FindMoves(c, head, untracked), signal),
    placeholderData: keepPreviousData,
  });
  return useMemo(() => new Map(Object.entries((enabled && data?.byPath) || {})), [enabled, data]);
}

/** How many lines each uncommitted file gains and loses, by path. */
export function useLineCounts() {
  const { head, changes, untracked } = useFewChanges();
  const enabled = changes.length > 0;
  const { data } = useQuery({
    enabled,
    queryKey: ["files", "counts", head, untracked],
    queryFn: ({ signal }) => call((c) => CountLines(c, head, untracked), signal),
    placeholderData: keepPreviousData,
  });
  return useMemo(() => new Map(Object.entries((enabled && data?.byPath) || {})), [enabled, data]);
}

/** The user's address, and their template for messages. */
export const useCommitter = () =>
  useQuery({ queryKey: ["refs", "committer"], queryFn: ({ signal }) => call(Committer, signal) }).data;

/** Only what selects a file's patch. */
export const changeOf = ({ path, originalPath, kind }: Comparison["file"]) => ({
  path,
  originalPath,
  kind,
  staged: false,
  unstaged: false,
});

export type DiffOptions = Omit<DiffRequest, "file" | "from" | "to" | "versions">;

const requestOf = ({ file, from, to, versions }: Comparison, options: DiffOptions) => ({
  ...options,
  file: changeOf(file),
  from,
  to,
  versions,
});

function diffQuery(comparison: Comparison, options: DiffOptions) {
  const { to, versions, worktree } = comparison;
  const request = requestOf(comparison, options);
  return queryOptions({
    queryKey: [to || versions ? "objects" : "files", "diff", request, worktree],
    queryFn: ({ signal }) => call((c) => Diff(c, request), signal, worktree),
    // A diff can be megabytes, and comparing it with the last one costs more than drawing it.
    structuralSharing: false,
    gcTime: 5000,
  });
}

export const useDiff = (comparison: Comparison, options: DiffOptions = {}, enabled = true) =>
  useQuery({ ...diffQuery(comparison, options), enabled });

export const prefetchDiff = (comparison: Comparison, options: DiffOptions) =>
  cache.prefetchQuery(diffQuery(comparison, options));

/** The lines that have a text. Once they are known, they stay while the diffs are searched again. */
export function useFoundLines(diffs: (Comparison & { options: DiffOptions })[], text: string) {
  const search = { text, files: diffs.map((diff) => requestOf(diff, diff.options)) };
  const worktree = diffs[0]?.worktree;
  const { data, error } = useQuery({
    enabled: text !== "",
    queryKey: ["objects", "found", search, worktree],
    queryFn: async ({ signal }) => ({ text, ...(await call((c) => Find(c, search), signal, worktree)) }),
    placeholderData: keepPreviousData,
    gcTime: 5000,
  });
  return { found: data?.text === text ? data : undefined, error };
}

/** With no path, it opens the worktree. */
export const openIn = (tool: "editor" | "terminal" | "folder", path = "", worktree?: string) =>
  call((c) => OpenIn(c, tool, path), undefined, worktree);
