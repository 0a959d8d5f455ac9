import { useEffect } from "react";
import { pullOf, useBoard, usePullDetails } from "../../api/pulls";
import { shortName } from "../../api/refs";
import type { Review } from "../../api/types";
import { onForge } from "../../commands/pulls";
import { type Subject, useReviewing } from "../../state/reviewing";

/** Keeps a review with its branch's pull request, as one is opened, is retargeted, or the worktree switches branch. */
export function useFollowedPull(subject: Subject, shown?: Review) {
  const board = useBoard();
  const own = pullOf(board, shown?.branch);
  const last = usePullDetails(subject.pull).data?.pullRequest;
  const hasLeft = Boolean(last && shown?.branch && shortName(shown.branch) !== last.head);
  const pull = own?.number ?? (hasLeft ? undefined : subject.pull);

  const open = board?.open.find(({ number }) => number === pull);
  const followsBase = board && subject.base?.startsWith(onForge(board, ""));
  const base = open && followsBase ? onForge(board, open.base) : subject.base;
  useEffect(() => {
    if (pull !== subject.pull) useReviewing.setState({ subject: { ...subject, pull } });
  }, [pull, subject]);
  // Only a new base on the forge counts, so that the user can choose another.
  useEffect(() => {
    if (base !== subject.base) useReviewing.setState({ subject: { ...subject, base } });
  }, [open?.base]);
}
