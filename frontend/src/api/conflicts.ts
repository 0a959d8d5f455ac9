import { useQuery } from "@tanstack/react-query";
import { List, Read, Situation } from "../../wailsjs/go/app/Conflicts";
import { call } from "./call";

export const useSituation = () =>
  useQuery({ queryKey: ["files", "situation"], queryFn: ({ signal }) => call(Situation, signal) });

/** `encoding` is empty unless the user has chosen one. */
export const useConflict = (path: string, encoding: string) =>
  useQuery({
    queryKey: ["files", "conflict", path, encoding],
    queryFn: ({ signal }) => call((c) => Read(c, path, encoding), signal),
    gcTime: 0,
  });

/** The files of the present stop, with those that have been resolved. */
export const useConflictList = () =>
  useQuery({ queryKey: ["files", "conflictList"], queryFn: ({ signal }) => call(List, signal), gcTime: 0 });
