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

const commitOf = ({ commit, subject }: Side) => (commit ? `${commit.slice(0, 7)} ${subject}` : "");

export function sidesOf({ kind, ours, theirs }: Stop): Sides {
  const names: Record<string, string> = {
    revert: t("conflicts.theRevert"),
    set_aside: t("conflicts.yourWork"),
    stash: t("conflicts.theStash"),
    am: t("conflicts.thePatch"),
  };
  return {
    ours: { name: ours.name, detail: commitOf(ours) },
    theirs: { name: names[kind] ?? (theirs.name || t("conflicts.otherSide")), detail: commitOf(theirs) },
  };
}
