import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Blame, History, List } from "../../wailsjs/go/app/Files";
import { call } from "./call";

export const useTree = (commit: string) =>
  useQuery({
    queryKey: ["objects", "tree", commit],
    queryFn: ({ signal }) => call((c) => List(c, commit), signal),
    placeholderData: keepPreviousData,
  });

export const useFileHistory = (commit: string, path: string, limit: number) =>
  useQuery({
    queryKey: ["objects", "fileHistory", commit, path, limit],
    queryFn: ({ signal }) => call((c) => History(c, commit, path, limit), signal),
    placeholderData: keepPreviousData,
  });

export const useBlame = (commit: string, path: string) =>
  useQuery({
    queryKey: ["objects", "blame", commit, path],
    queryFn: ({ signal }) => call((c) => Blame(c, commit, path), signal),
  });
