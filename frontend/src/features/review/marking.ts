import type { Review, ReviewFile } from "../../api/types";
import { markFiles } from "../../commands/review";
import { revealFile, useReviewing } from "../../state/reviewing";
import { listedFiles, showsSince } from "./changed";

/** A file that is viewed folds, or leaves the list. If the page is at it, `keepInView` or the next file takes over. */
export function markInPlace(review: Review, files: ReviewFile[], viewed: boolean, keepInView = revealFile) {
  const state = useReviewing.getState();
  const listed = listedFiles(review, state);
  const marked = new Set(files.map(({ path }) => path));
  const index = listed.findIndex(({ path }) => path === state.path);
  const next = listed.slice(index + 1).find(({ path }) => !marked.has(path));
  void markFiles(files, viewed);
  if (state.path === undefined || !marked.has(state.path)) return;
  if (viewed && showsSince(state) && next) revealFile(next.path);
  else keepInView(state.path);
}
