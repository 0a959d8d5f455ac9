import { t } from "i18next";
import { isChanged } from "../api/diffLine";
import { afterRun, propose } from "../api/plans";
import type { DiffLine, Plan, Review, ReviewFile, Versions } from "../api/types";
import { attempt } from "../state/activity";
import { showLatest } from "../state/reviewing";
import type { Command } from "../ui/command";
import { operate } from "./operate";

/** A file's change as the page shows it, or with `lines`, one hunk of that. */
export interface Shown {
  file: ReviewFile;
  versions: Versions;
  lines?: DiffLine[];
}

function partOf({ file, versions, lines = [] }: Shown) {
  const changed = lines.filter(isChanged);
  return {
    path: file.path,
    // What was viewed may have had the new name already.
    originalPath: versions.old === file.old ? file.originalPath : undefined,
    ...versions,
    removed: changed.flatMap((line) => line.old ?? []),
    added: changed.flatMap((line) => line.new ?? []),
  };
}

/** A file is taken with all its work, also when only the newest is shown. */
const asWhole = (shown: Shown): Shown =>
  shown.lines || shown.file.unchanged ? shown : { ...shown, versions: { old: shown.file.old, new: shown.file.new } };

/** Take brings changes into the open worktree, and Revert takes them back in the one under review. */
export function takeCommands({ worktree }: Review, shown: Shown[]): [take: Command, revert: Command] {
  const changes = shown.filter(({ versions }) => JSON.stringify(versions.old) !== JSON.stringify(versions.new));
  const whyNot =
    (changes.length === 0 && t("why.noChanges")) || (changes.some(({ file }) => file.tooLarge) && t("why.tooLarge"));
  const revert = async (signal: AbortSignal) =>
    afterRun(
      await propose({ action: "changes_revert", parts: changes.map(partOf) }, signal, worktree?.path),
      showLatest,
    );
  return [
    {
      id: "review.take",
      label: t("review.take"),
      whyDisabled: (worktree?.current && t("why.openWorktree")) || whyNot,
      run: () => operate({ action: "changes_take", parts: changes.map(asWhole).map(partOf) }),
    },
    {
      id: "review.revert",
      label: t("review.revert"),
      whyDisabled: (!worktree && t("why.noWorktree")) || (worktree?.missing && t("why.missingFolder")) || whyNot,
      dangerous: true,
      run: () => attempt(t("common.previewing"), revert),
    },
  ];
}

/** The Undo button is for the open worktree, and a revert has run in another. */
export const undoRevert = ({ worktree, result }: Plan) =>
  attempt(t("common.previewing"), async (signal) =>
    afterRun(await propose({ action: "undo", target: result.recoveryPointId }, signal, worktree), showLatest),
  );
