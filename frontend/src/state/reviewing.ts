import { create } from "zustand";
import { reloadReviews } from "../api/review";
import { rememberPerWorktree } from "../api/stored";
import type { Review, ReviewFile, ReviewRequest, Standing } from "../api/types";
import { show } from "./layout";

export type Subject = Pick<ReviewRequest, "worktree" | "target" | "base" | "pull">;

/** A part of the work, or another attempt at it. */
export type Angle = Pick<ReviewRequest, "commit" | "points" | "other">;

export interface Reviewing {
  subject?: Subject;
  angle?: Angle;
  /** Shows only what has not been viewed. */
  since?: boolean;
  /** Files outside the diff that the user has asked for. */
  also?: string[];
  /** The file that the tree and the scroll are at. Each new `reveal` scrolls to its top. */
  path?: string;
  reveal?: object;
  /** The files that the user has opened or folded, with the version that each then had. */
  folds?: Record<string, { version: string; isOpen: boolean }>;
  /** The state of the work that the page keeps to while an agent writes. */
  pinned?: Pick<Review, "name" | "ends">;
  /** What the page shows, for the commands. */
  shown?: Review;
}

export const useReviewing = create<Reviewing>(() => ({}));

rememberPerWorktree(
  useReviewing,
  "reviewing",
  ({ subject, since }) => ({ subject, since }),
  (saved) => saved,
);

export function startReview(subject: Subject) {
  const isSame = JSON.stringify(subject) === JSON.stringify(useReviewing.getState().subject);
  if (isSame) useReviewing.setState({ pinned: undefined });
  else useReviewing.setState({ subject }, true);
  show({ view: "review" });
}

export const lookAt = (angle?: Angle) => useReviewing.setState({ angle, pinned: undefined, path: undefined });

export const showSince = (since: boolean) =>
  useReviewing.setState({ since, angle: undefined, pinned: undefined, path: undefined });

export const revealFile = (path: string) => useReviewing.setState({ path, reveal: {} });

export async function showLatest() {
  await reloadReviews();
  useReviewing.setState({ pinned: undefined });
}

export const setFolded = (file: ReviewFile, isOpen?: boolean) =>
  useReviewing.setState(({ folds: { [file.path]: _, ...others } = {} }) => ({
    folds: isOpen === undefined ? others : { ...others, [file.path]: { version: file.new.id, isOpen } },
  }));

/** Whether it has something that the user has not seen. */
export const isNew = ({ viewed, unchanged, looked }: ReviewFile) => !viewed && (!unchanged || Boolean(looked));

export const countDrafts = ({ threads }: Review) =>
  threads.flatMap(({ resolved, comments }) => (resolved ? [] : comments)).filter(({ state }) => state === "draft")
    .length;

/** The worktree that most wants a look. */
export const mostPressing = (all: Standing[]) =>
  all.find(({ ask }) => ask) ??
  all.find(({ current, unviewed }) => !current && unviewed > 0) ??
  all.find(({ current }) => current);
