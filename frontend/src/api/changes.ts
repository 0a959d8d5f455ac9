import { useQuery } from "@tanstack/react-query";
import { Diff, SetUnchecked, Status } from "../../wailsjs/go/app/Changes";
import { call } from "./call";
import type { Comparison } from "./types";

export const useStatus = () =>
  useQuery({ queryKey: ["files", "status"], queryFn: ({ signal }) => call(Status, signal) });

export function useDiff({ file, from, to }: Comparison) {
  const change = { path: file.path, originalPath: file.originalPath, kind: file.kind, staged: false, unstaged: false };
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
