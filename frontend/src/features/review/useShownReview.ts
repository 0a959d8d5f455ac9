import { type RefObject, useEffect, useMemo, useState } from "react";
import { useShallow } from "zustand/shallow";
import { useReview } from "../../api/review";
import type { Review } from "../../api/types";
import { type Subject, useReviewing } from "../../state/reviewing";
import { changedPaths, isOpen, listedFiles } from "./changed";

/** Whether drawing another state of the work would move or change what the user is reading. */
function wouldDisturb(shown: Review, changed: string[], lastInView: string) {
  const state = useReviewing.getState();
  const isWriting = document.activeElement instanceof HTMLTextAreaElement;
  const isReading = listedFiles(shown, state).some((file) => isOpen(file, state.folds));
  return isWriting || (isReading && changed.some((path) => path <= lastInView));
}

/**
 * The page keeps to one state of the work while an agent writes. It moves on by itself only when nothing that is in
 * view or above it would change. `held` counts the files that it is behind in.
 */
export function useShownReview(subject: Subject, lastInView: RefObject<string>) {
  const { angle, also, pinned } = useReviewing(useShallow(({ angle, also, pinned }) => ({ angle, also, pinned })));
  const request = { ...subject, ...angle, also };
  const query = useReview(request);
  const latest = query.data;
  const isBehind =
    latest !== undefined && pinned?.name === latest.name && JSON.stringify(pinned.ends) !== JSON.stringify(latest.ends);
  const earlier = useReview({ ...request, pinned: pinned?.ends }, isBehind);

  // Until the next answer has come, the last one stays on show.
  const [last, setLast] = useState<Review>();
  const shown = (isBehind ? earlier.data : latest) ?? (query.isError ? undefined : last);
  if (shown !== last) setLast(shown);
  const changed = useMemo(() => (isBehind && shown ? changedPaths(shown, latest) : []), [isBehind, shown, latest]);

  useEffect(() => {
    if (!latest || (isBehind && shown && !earlier.isError && wouldDisturb(shown, changed, lastInView.current))) return;
    if (isBehind || pinned?.name !== latest.name)
      useReviewing.setState({ pinned: { name: latest.name, ends: latest.ends } });
  }, [latest, pinned, earlier.isError]);

  useEffect(() => useReviewing.setState({ shown }), [shown]);
  useEffect(() => () => useReviewing.setState({ shown: undefined, pinned: undefined }), []);
  return { query, shown, latest: latest ?? shown, held: changed.length };
}
