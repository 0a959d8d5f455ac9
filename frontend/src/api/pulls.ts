import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import {
  Connect,
  Details,
  Disconnect,
  HandCheck,
  HandThread,
  Board as ReadBoard,
  Refresh,
} from "../../wailsjs/go/app/Pulls";
import { cache, reload } from "./cache";
import { call, useSession } from "./call";
import { usePlans } from "./plans";
import { reloadReviews } from "./review";
import { reloadSettings } from "./settings";
import type { Board, ReviewRequest } from "./types";

const boardKey = ["refs", "board"];

/** What is read from the forge itself. No change here makes that old. */
const forgeKey = ["forge"];

const detailsKey = [...forgeKey, "details"];

const everyMinute = { refetchInterval: 60_000, staleTime: 15_000, refetchOnWindowFocus: true };

const reloadBoard = () => reload(boardKey);

/** The pull requests as they were last read. It never waits for the network. */
export function useBoard() {
  const enabled = useSession((session) => Boolean(session.isShown));
  return useQuery({ enabled, queryKey: boardKey, queryFn: ({ signal }) => call(ReadBoard, signal) }).data;
}

export const knownBoard = () => cache.getQueryData<Board>(boardKey);

/** The open pull request of a local branch, given its full name. */
export const pullOf = (board: Board | undefined, branch?: string) =>
  branch ? board?.open.find(({ number }) => board.branches?.[number] === branch) : undefined;

export const refreshPulls = (signal: AbortSignal, isAsked = true) =>
  call((c) => Refresh(c, isAsked), signal).finally(() => {
    if (isAsked) void cache.invalidateQueries({ queryKey: detailsKey });
    return reloadBoard();
  });

/** Keeps the board up to date while the window is in view, and after whatever has reached a server. */
export function useBoardRefreshing() {
  const board = useBoard();
  useQuery({
    enabled: Boolean(board?.isConnected),
    queryKey: [...forgeKey, "list", board?.place],
    queryFn: ({ signal }) => refreshPulls(signal, false).then(() => true),
    ...everyMinute,
  });
  useEffect(
    () =>
      usePlans.subscribe(({ byId, lastStarted = "" }, before) => {
        const { status, preview } = byId[lastStarted] ?? {};
        const hasEnded = before.byId[lastStarted]?.status !== status && status !== "running";
        if (hasEnded && (preview?.irreversible || preview?.remoteEffects.length))
          void cache.invalidateQueries({ queryKey: forgeKey });
      }),
    [],
  );
}

export const readDetails = (number: number, signal: AbortSignal) =>
  call((c) => Details(c, number), signal).finally(reloadReviews);

export const usePullDetails = (number = 0) =>
  useQuery({
    enabled: number > 0,
    queryKey: [...detailsKey, number],
    queryFn: ({ signal }) => readDetails(number, signal),
    ...everyMinute,
    staleTime: 0,
  });

const reloadConnection = () => Promise.all([reloadBoard(), reloadSettings()]);

export const connectForge = (kind: string, address: string, token: string, signal: AbortSignal) =>
  call((c) => Connect(c, kind, address, token), signal).finally(reloadConnection);

export const disconnectForge = (address: string) => call((c) => Disconnect(c, address)).finally(reloadConnection);

export const handThread = (request: ReviewRequest, id: string) =>
  call((c) => HandThread(c, request, id)).then(reloadReviews);

export const handCheck = (request: ReviewRequest, name: string) =>
  call((c) => HandCheck(c, request, name)).then(reloadReviews);
