import { QueryClient } from "@tanstack/react-query";
import { EventsOn } from "../../wailsjs/runtime/runtime";
import { onLeaveRepository } from "./call";

/**
 * The first part of a query's key says what makes its answer old: any change to the worktree ("files"), a change to a
 * ref or the journal ("refs"), a new recovery point, which follows an edit in any worktree ("points"), or
 * nothing ("objects"). "searches" are as "refs", but can take minutes, which those must not wait for. Keys that start
 * with "app" outlast the repository.
 */
export const cache = new QueryClient({
  defaultOptions: {
    queries: { staleTime: Number.POSITIVE_INFINITY, gcTime: 30_000, retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

/** Invalidating alone would take the answer of a first read that is under way, and so was asked too early. */
export const reload = (queryKey: string[]) =>
  cache.cancelQueries({ queryKey }).then(() => cache.invalidateQueries({ queryKey }));

type Topic = "files" | "refs" | "searches" | "points";

const requested = new Set<Topic>();
const refreshing = new Set<Topic>();

/** Reads a topic again. A read under way is left to finish, or constant changes would starve a slow one. */
async function refresh(topic: Topic) {
  requested.add(topic);
  if (refreshing.has(topic)) return;
  refreshing.add(topic);
  const queryKey = [topic];
  while (requested.has(topic)) {
    await cache.refetchQueries({ queryKey, fetchStatus: "fetching" }, { cancelRefetch: false });
    requested.delete(topic);
    cache.removeQueries({ queryKey, type: "inactive" });
    await cache.invalidateQueries({ queryKey });
  }
  refreshing.delete(topic);
}

EventsOn("changed", (_repository: string, change: Record<"own" | "refs" | "points", boolean>) => {
  if (change.own || change.refs) void refresh("files");
  if (change.refs) void refresh("refs");
  if (change.refs) void refresh("searches");
  if (change.points || change.refs) void refresh("points");
});

onLeaveRepository(() => cache.removeQueries({ predicate: (query) => query.queryKey[0] !== "app" }));
