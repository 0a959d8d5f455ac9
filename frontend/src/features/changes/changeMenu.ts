import { t } from "i18next";
import { perform } from "../../api/plans";
import type { Change } from "../../api/types";
import { askFor } from "../../ui/FormDialog";
import type { MenuItem } from "../../ui/Menu";
import { preview } from "../../ui/operate";

const pathsOf = (changes: Change[]) => changes.map((change) => change.path);

function stash(changes: Change[]) {
  const hasBoth = new Set(changes.map((change) => change.kind === "untracked")).size > 1;
  askFor({
    title: t("changes.stashTitle", { count: changes.length }),
    description: t("changes.stashText"),
    questions: [{ label: t("changes.stashMessage"), optional: true }],
    toggle: hasBoth ? t("changes.includeUntracked") : undefined,
    button: t("changes.stashButton"),
    submit: ([message], includesUntracked, signal) => {
      const paths = pathsOf(changes.filter((change) => includesUntracked || change.kind !== "untracked"));
      return perform({ action: "stash_push", message, paths }, signal);
    },
  });
}

/** Stashing and discarding, for one file, the checked ones or all. */
export function changeItems(which: "file" | "checked" | "all", changes: Change[]): MenuItem[] {
  const disabled = changes.length === 0;
  return [
    { label: t(`changes.stash.${which}`), disabled, run: () => stash(changes) },
    {
      label: t(`changes.discard.${which}`),
      disabled,
      dangerous: true,
      run: () => preview({ action: "discard", paths: pathsOf(changes) }),
    },
  ];
}
