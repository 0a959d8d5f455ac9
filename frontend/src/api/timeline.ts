import { keepPreviousData, useQuery } from "@tanstack/react-query";
import {
  Damage,
  Delete,
  Diff,
  Dismiss,
  Find,
  GitLog,
  Happened,
  List,
  Mend,
  Pin,
  Protection,
  Purge,
  Save,
} from "../../wailsjs/go/app/Timeline";
import { call, onLeaveRepository } from "./call";
import { changeOf } from "./changes";
import { withCommands, withOlderMoments } from "./kept";
import type { FileChange, LoggedCommand, Points } from "./types";

const noPoints: Pick<Points, "moments" | "edition"> = { moments: [], edition: { count: 0, digest: "" } };

// Outside the cache, which drops what is out of sight at each new point.
let lastListed = noPoints;

onLeaveRepository(() => {
  lastListed = noPoints;
});

/** Beside a busy agent there are thousands, and one more each second, so only the new ones are sent. */
export const usePoints = () =>
  useQuery({
    queryKey: ["points", "list"],
    async queryFn({ signal }) {
      const known = lastListed;
      const points = withOlderMoments(await call((c) => List(c, known.edition), signal), known.moments);
      lastListed = points;
      return points;
    },
    staleTime: 0,
    structuralSharing: false,
  });

/** The files that the points of one row have changed. A purge can take some out. */
export const useHappened = (ids: string[]) =>
  useQuery({
    queryKey: ["points", "happened", ids],
    queryFn: ({ signal }) => call((c) => Happened(c, ids), signal),
    placeholderData: keepPreviousData, // a run grows while it is read
  });

export const useHappenedDiff = (ids: string[], file: FileChange) =>
  useQuery({
    queryKey: ["objects", "happened", ids, file.path],
    queryFn: ({ signal }) => call((c) => Diff(c, ids, changeOf(file)), signal),
    placeholderData: keepPreviousData,
    structuralSharing: false,
    gcTime: 0,
  });

/** A point names only its first few files. These are the points that have a text among the rest. */
export const useFoundPoints = (text: string) =>
  useQuery({
    queryKey: ["searches", "points", text],
    queryFn: ({ signal }) => call((c) => Find(c, text), signal),
    enabled: text !== "",
  });

/** It reads all history, so it is asked only once git has failed. */
export const useDamage = (hasFailed: boolean) =>
  useQuery({
    queryKey: ["searches", "damage"],
    queryFn: ({ signal }) => call(Damage, signal),
    enabled: hasFailed,
    gcTime: 0,
  });

export const mendRepository = (signal: AbortSignal) => call(Mend, signal);

export const savePoint = (label: string, signal?: AbortSignal) => call((c) => Save(c, label), signal);

export const pinPoint = (id: string, pinned: boolean) => call((c) => Pin(c, id, pinned));

export const useProtection = () =>
  useQuery({ queryKey: ["points", "protection"], queryFn: ({ signal }) => call(Protection, signal) });

export const deletePoints = (ids: string[], signal: AbortSignal) => call((c) => Delete(c, ids), signal);

export const purgePath = (path: string, signal: AbortSignal) => call((c) => Purge(c, path), signal);

/** Ends the notice of an interruption or a loss. */
export const dismissNotice = (id: string) => call((c) => Dismiss(c, id));

/** The log can be megabytes, and is asked for again on each save, so only its new commands are sent. */
export const useGitLog = () =>
  useQuery({
    queryKey: ["files", "log"],
    async queryFn({ client, queryKey, signal }) {
      const known = client.getQueryData<LoggedCommand[]>(queryKey) ?? [];
      return withCommands(known, await call((c) => GitLog(c, known.at(-1)?.number ?? 0), signal));
    },
    structuralSharing: false,
  });
