import { t } from "i18next";
import type { Side, Stop } from "../../api/types";

/** A side of a conflict, in a person's words. */
export interface SideLabel {
  name: string;
  detail: string;
}

export interface Sides {
  ours: SideLabel;
  theirs: SideLabel;
}

function labelOf(name: string, { commit, subject }: Side): SideLabel {
  const id = commit.slice(0, 7);
  return { name, detail: name === id ? subject : `${id} ${subject}`.trim() };
}

export function sidesOf({ kind, ours, theirs }: Stop): Sides {
  const names: Record<string, string> = {
    revert: t("conflicts.theRevert"),
    set_aside: t("conflicts.yourWork"),
    stash: t("conflicts.theStash"),
    am: t("conflicts.thePatch"),
  };
  return {
    ours: labelOf(ours.name, ours),
    theirs: labelOf(names[kind] ?? (theirs.name || t("conflicts.otherSide")), theirs),
  };
}
