import { beginThread } from "../../api/review";
import type { DiffLine, Review, ReviewFile, Spot, Thread, Versions } from "../../api/types";
import type { Subject } from "../../state/reviewing";
import { newThreadKey, writeAt } from "../../state/writing";
import type { Note } from "../../ui/diff/notes";
import { NewThread, ThreadCard } from "./ThreadCard";

type Place = Pick<Note, "old" | "new">;

export const threadNote = (thread: Thread, place: Place = {}): Note => ({
  key: thread.id,
  ...place,
  render: (isInPlace) => <ThreadCard thread={thread} isInPlace={isInPlace} />,
});

export const newThreadNote = (review: Review, subject: Subject, spot: Spot, place: Place = {}): Note => ({
  key: "new",
  ...place,
  render: () => (
    <NewThread
      boxKey={newThreadKey(review)}
      spot={spot}
      onAdd={(text) => beginThread(subject, spot, text)}
      onClose={() => writeAt(review, undefined)}
    />
  ),
});

interface Shown {
  review: Review;
  subject: Subject;
  file: ReviewFile;
  versions: Versions;
  /** Where a new thread is being written, if that is in this file. */
  spot?: Spot;
}

/** A note goes by a line's number only on a side that shows the version which that number counts in. */
export function notesOn({ review, subject, file, versions, spot }: Shown): Note[] {
  function placeOf({ removed, endLine, near }: Thread): Place {
    if (!removed) return { new: endLine || near };
    return versions.old === file.old ? { old: endLine || near } : {};
  }
  const notes = review.threads
    .filter(({ path }) => path === file.path)
    .map((thread) => threadNote(thread, placeOf(thread)));
  if (!spot) return notes;

  const side = (["new", "old"] as const).find((each) => versions[each].id === spot.version?.id);
  return [...notes, newThreadNote(review, subject, spot, side && { [side]: spot.endLine })];
}

interface Choice {
  path: string;
  versions: Versions;
  /** Whether the older version is the base's, and not one that was only passed through. */
  isOfBase: boolean;
  lines: DiffLine[];
  /** A spot that the lines are to be added to. */
  earlier?: Spot;
}

/** Lines of the newer version count. Only if there are none is the comment on those that were removed. */
export function spotAt({ path, versions, isOfBase, lines, earlier }: Choice): Spot {
  const side = lines.some((line) => line.new) ? "new" : "old";
  const version = versions[side];
  const joins = earlier?.path === path && earlier.version?.id === version.id;
  const numbers = [...lines.map((line) => line[side]), ...(joins ? [earlier.line, earlier.endLine] : [])].filter(
    (number) => number !== undefined,
  );
  return {
    path,
    version,
    line: Math.min(...numbers),
    endLine: Math.max(...numbers),
    removed: side === "old" && isOfBase,
  };
}
