import { create } from "zustand";
import { rememberPerWorktree } from "../api/stored";
import type { Review, Spot } from "../api/types";
import { useReviewing } from "./reviewing";

interface Writing {
  /** Where a new thread is being written, by its review's `writingKey`. */
  spots: Record<string, Spot | undefined>;
  /** What has been typed and not yet added, by the key of its box. */
  texts: Record<string, string | undefined>;
  /** The box that has just been opened, which takes the keyboard once. */
  opened?: string;
}

/** A comment's box leaves the page when it is scrolled away, so its text is kept here. */
export const useWriting = create<Writing>(() => ({ spots: {}, texts: {} }));

rememberPerWorktree(
  useWriting,
  "comments",
  ({ spots, texts }) => ({ spots, texts }),
  ({ spots = {}, texts = {} }) => ({ spots, texts }),
);

/**
 * An agent may change its worktree's branch in the middle of a sentence, and a pull request may be checked out. The box
 * stays through both.
 */
export function writingKey({ worktree, name }: Review) {
  const pull = `#${useReviewing.getState().subject?.pull}`;
  return useWriting.getState().spots[pull] ? pull : (worktree?.path ?? name);
}

export const newThreadKey = (review: Review) => `new ${writingKey(review)}`;

export const setText = (key: string, text?: string) =>
  useWriting.setState(({ texts }) => ({ texts: { ...texts, [key]: text } }));

/** What has been typed moves along with the box. With no spot, the box is closed. */
export const writeAt = (review: Review, spot?: Spot) =>
  useWriting.setState(({ spots }) => ({
    spots: { ...spots, [writingKey(review)]: spot },
    opened: spot && newThreadKey(review),
  }));
