import type { DiffLine } from "./types";

/** A line that is added or removed has a number on one side only. */
export const isChanged = (line: DiffLine) => !line.old || !line.new;
