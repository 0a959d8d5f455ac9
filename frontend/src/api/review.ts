import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import {
  Agents,
  Begin,
  DismissAsk,
  HasAgents,
  Mark,
  OpenTerminal,
  Prompt,
  Read,
  Reply,
  Resolve,
  Rewrite,
  Send,
  Standings,
} from "../../wailsjs/go/app/Reviews";
import type { desktop, review } from "../../wailsjs/go/models";
import { cache, reload } from "./cache";
import { call, useSession } from "./call";
import { useWorktrees } from "./refs";
import type { FilePair, Review, ReviewRequest, Spot, Standing } from "./types";

// A point follows an edit in any worktree, and what is said in a review is announced as one.
const reviewsKey = ["points", "review"];

export const reloadReviews = () => reload(reviewsKey);

export const useReview = (request: ReviewRequest, enabled = true) =>
  useQuery({
    enabled,
    queryKey: [...reviewsKey, request],
    queryFn: ({ signal }) => call((c) => Read(c, request), signal),
    staleTime: 0,
    gcTime: 0,
  });

export const readReview = (request: ReviewRequest, signal: AbortSignal) => call((c) => Read(c, request), signal);

const flatten = (standings: review.Standing[]): Standing[] =>
  standings.map(({ state, ...standing }) => ({ ...state, ...standing }));

/** It reads every worktree. One that is alone, and has no agent, is not worth that at each edit. */
export function useStandings(isNeeded = false) {
  const isShown = useSession((session) => Boolean(session.isShown));
  const hasSeveral = (useWorktrees(isShown).data?.length ?? 0) > 1;
  const hasAgents = useQuery({
    enabled: isShown && !hasSeveral,
    queryKey: ["points", "agents"],
    queryFn: ({ signal }) => call(HasAgents, signal),
  }).data;
  const enabled = isNeeded || hasSeveral || Boolean(hasAgents);
  const { data } = useQuery({
    enabled,
    queryKey: ["points", "standings"],
    queryFn: ({ signal }) => call(Standings, signal),
    select: flatten,
    placeholderData: keepPreviousData,
  });
  return enabled ? data : undefined;
}

/** A folder that is deleted changes no ref, so only the standings learn of it. */
export function useCurrentWorktrees() {
  const worktrees = useWorktrees().data;
  const standings = useStandings();
  return useMemo(() => {
    const missing = new Set(standings?.filter((standing) => standing.missing).map(({ path }) => path));
    return worktrees?.map((worktree) => ({ ...worktree, missing: worktree.missing || missing.has(worktree.path) }));
  }, [worktrees, standings]);
}

/** The mark shows at once, and is taken back if it cannot be stored. */
export async function markViewed(request: ReviewRequest, files: FilePair[], viewed: boolean) {
  const marked = new Map(files.map((file) => [file.path, file.new.id]));
  void cache.cancelQueries({ queryKey: reviewsKey });
  cache.setQueriesData<Review>(
    { queryKey: reviewsKey },
    (review) =>
      review && {
        ...review,
        files: review.files.map((file) => (marked.get(file.path) === file.new.id ? { ...file, viewed } : file)),
      },
  );
  await call((c) => Mark(c, request, files, viewed)).finally(reloadReviews);
}

export const beginThread = (request: ReviewRequest, spot: Spot, text: string) =>
  call((c) => Begin(c, request, spot, text)).then(reloadReviews);

export const replyTo = (id: string, text: string) => call((c) => Reply(c, id, text)).then(reloadReviews);

/** With no text, the draft is deleted. */
export const rewriteDraft = (id: string, commentId: string, text: string) =>
  call((c) => Rewrite(c, id, commentId, text)).then(reloadReviews);

export const resolveThread = (id: string, isResolved: boolean) =>
  call((c) => Resolve(c, id, isResolved)).then(reloadReviews);

export const sendDrafts = (request: ReviewRequest) => call((c) => Send(c, request)).then(reloadReviews);

export const readPrompt = (request: ReviewRequest, worktree: string | undefined, signal: AbortSignal) =>
  call((c) => Prompt(c, request), signal, worktree);

export const dismissAsk = (request: ReviewRequest) => call((c) => DismissAsk(c, request)).then(reloadReviews);

/** The agents whose programs are installed. */
export const readAgents = Agents;

export const useAgents = () => useQuery({ queryKey: ["app", "agentPrograms"], queryFn: Agents }).data ?? [];

export const openTerminal = (worktree: string, start: desktop.Start) =>
  call((c) => OpenTerminal(c, start), undefined, worktree);
