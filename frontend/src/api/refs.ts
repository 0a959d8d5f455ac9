import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { IgnoredFiles, List, Marks, Remotes, StashedFiles, Stashes, Worktrees } from "../../wailsjs/go/app/Refs";
import type { app, git } from "../../wailsjs/go/models";
import { cache } from "./cache";
import { call } from "./call";

export type RefKind = "branch" | "remote" | "tag";

export const refPrefixes: Record<RefKind, string> = {
  branch: "refs/heads/",
  remote: "refs/remotes/",
  tag: "refs/tags/",
};

/** A ref by its short name. */
export interface NamedRef {
  kind: RefKind;
  name: string;
}

/** A ref with what the list of refs says of it, once that has been read. */
export type ListedRef = NamedRef & Partial<Omit<git.RefSummary, "name">>;

/** Only a full name is safe to act on: a tag beats a branch of the same short name. */
export const fullName = ({ kind, name }: NamedRef) => refPrefixes[kind] + name;

export const shortName = (name: string) => name.replace(/^refs\/(heads\/|tags\/|remotes\/)?/, "");

const kinds = Object.keys(refPrefixes) as RefKind[];

export const useRefs = (enabled = true) =>
  useQuery({
    enabled,
    queryKey: ["refs", "list"],
    queryFn: async ({ signal }) =>
      (await call(List, signal)).flatMap(({ name, ...facts }) =>
        kinds
          .filter((kind) => name.startsWith(refPrefixes[kind]))
          .map((kind) => ({ ...facts, kind, name: name.slice(refPrefixes[kind].length) })),
      ),
  });

/** Which branches are merged, and which stand on others. The first answer can take seconds. */
export const useMarks = (enabled: boolean) =>
  useQuery({
    enabled,
    queryKey: ["searches", "marks"],
    queryFn: ({ signal }) => call(Marks, signal),
    placeholderData: keepPreviousData,
  });

/** The main branch's full name, once the marks have been read. */
export const knownTrunk = () => cache.getQueryData<BranchMarks>(["searches", "marks"])?.trunk;

export type BranchMarks = app.Marks;

/** A folder can go with no event, so they are read whenever they are shown. */
export const useWorktrees = (enabled = true) =>
  useQuery({
    enabled,
    queryKey: ["refs", "worktrees"],
    queryFn: ({ signal }) => call(Worktrees, signal),
    staleTime: 0,
  });

export const readIgnoredFiles = (signal: AbortSignal) => call(IgnoredFiles, signal);

export const useStashes = () =>
  useQuery({ queryKey: ["refs", "stashes"], queryFn: ({ signal }) => call(Stashes, signal) });

export const useStashedFiles = (id: string) =>
  useQuery({ queryKey: ["objects", "stash", id], queryFn: ({ signal }) => call((c) => StashedFiles(c, id), signal) });

export type Remote = app.Remote;

export const useRemotes = () =>
  useQuery({ queryKey: ["refs", "remotes"], queryFn: ({ signal }) => call(Remotes, signal), staleTime: 0 });
