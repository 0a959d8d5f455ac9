import { useState } from "react";
import { prefetchDiff, useDiff } from "../api/changes";
import type { Comparison } from "../api/types";
import { useDiffOptions, useEncodings } from "./diffOptions";

/** Reads a diff as the user's options say. */
export function useStoredDiff(comparison: Comparison, { staged = false, isPicking = false } = {}) {
  const ignoreSpace = useDiffOptions((options) => options.ignoreSpace);
  const encoding = useEncodings((chosen) => chosen.get(comparison.file.path));
  const [more, setMore] = useState({ anyway: false, expanded: false, asStored: isPicking });
  const { anyway, expanded, asStored } = more;
  const options = { ignoreSpace: ignoreSpace && !isPicking, encoding, anyway, staged, asStored };
  return {
    file: comparison.file,
    anyway,
    query: useDiff(comparison, options),
    whole: useDiff(comparison, { ...options, whole: true }, expanded).data?.diff,
    showAnyway: () => setMore({ ...more, anyway: true }),
    showAsStored: () => setMore({ ...more, asStored: true }),
    expand: () => setMore({ ...more, expanded: true }),
  };
}

/** Reads ahead what `useStoredDiff` asks for first. */
export const prefetchStoredDiff = (comparison: Comparison) =>
  prefetchDiff(comparison, {
    ignoreSpace: useDiffOptions.getState().ignoreSpace,
    encoding: useEncodings.getState().get(comparison.file.path),
    anyway: false,
    staged: false,
    asStored: false,
  });
