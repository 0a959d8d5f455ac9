import { queryOptions, useQuery } from "@tanstack/react-query";
import { Diff, OpenIn, SetChecked, Status } from "../../wailsjs/go/app/Changes";
import { cache } from "./cache";
import { call } from "./call";
import type { Choice, Comparison, DiffRequest, Status as WorktreeStatus } from "./types";

const statusQuery = queryOptions({ queryKey: ["files", "status"], queryFn: ({ signal }) => call(Status, signal) });

export const useStatus = () => useQuery(statusQuery);

export const readStatus = () => cache.ensureQueryData(statusQuery);

export const seedStatus = (status: WorktreeStatus) => cache.setQueryData(statusQuery.queryKey, status);

/** Only what selects a file's patch. */
export const changeOf = ({ path, originalPath, kind }: Comparison["file"]) => ({
  path,
  originalPath,
  kind,
  staged: false,
  unstaged: false,
});

export type DiffOptions = Omit<DiffRequest, "file" | "from" | "to">;

function diffQuery({ file, from, to, worktree }: Comparison, options: DiffOptions) {
  const request = { ...options, file: changeOf(file), from, to };
  return queryOptions({
    queryKey: [to ? "objects" : worktree ? "points" : "files", "diff", request, worktree],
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

/** Tells agents what the user has chosen for the next commit. */
export const shareChoice = (choice: Choice) => call((c) => SetChecked(c, choice));

/** With no path, it opens the worktree. */
export const openIn = (tool: "editor" | "terminal" | "folder", path = "") => call((c) => OpenIn(c, tool, path));
