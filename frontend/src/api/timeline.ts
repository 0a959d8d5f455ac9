import { useQuery } from "@tanstack/react-query";
import { Delete, Dismiss, GitLog, List, Pin, Protection, Purge, Save } from "../../wailsjs/go/app/Timeline";
import { call, onLeaveRepository } from "./call";
import { withCommands, withOlderMoments } from "./kept";
import type { LoggedCommand, Points } from "./types";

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
