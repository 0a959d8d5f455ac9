import { queryOptions, useQuery } from "@tanstack/react-query";
import { Diff, SetUnchecked, Status } from "../../wailsjs/go/app/Changes";
import { cache } from "./cache";
import { call } from "./call";
import type { Comparison } from "./types";

const statusQuery = queryOptions({ queryKey: ["files", "status"], queryFn: ({ signal }) => call(Status, signal) });

export const useStatus = () => useQuery(statusQuery);

export const readStatus = () => cache.ensureQueryData(statusQuery);

/** Only what selects a file's patch. */
export const changeOf = ({ path, originalPath, kind }: Comparison["file"]) => ({
  path,
  originalPath,
  kind,
  staged: false,
  unstaged: false,
});

export function useDiff({ file, from, to }: Comparison) {
  const change = changeOf(file);
  return useQuery({
    queryKey: [to ? "objects" : "files", "diff", change, from, to],
    queryFn: ({ signal }) => call((c) => Diff(c, change, from, to), signal),
    // A diff can be megabytes, and comparing it with the last one costs more than drawing it.
    structuralSharing: false,
    gcTime: 5000,
  });
}

/** Tells agents which changes the user has left out of the next commit. */
export const shareUnchecked = (paths: string[]) => call((c) => SetUnchecked(c, paths));
