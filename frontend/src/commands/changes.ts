import { t } from "i18next";
import { perform } from "../api/plans";
import type { Change, Request } from "../api/types";
import { askFor } from "../state/form";
import { splitPath } from "../ui/File";
import type { MenuItem } from "../ui/Menu";
import { explainDiff } from "./assistant";
import { fileItems } from "./files";
import { operate, preview } from "./operate";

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

function ignoreItems(changes: Change[]): MenuItem[] {
  const ignore = (label: string, what: Partial<Request>) => ({
    label,
    run: () => operate({ action: "ignore", ...what }),
  });
  const { folder, name } = splitPath(changes[0]?.path ?? "");
  const extension = /(?!^)\.[^.]+$/.exec(name)?.[0];
  return [
    ignore(t("changes.ignore", { count: changes.length }), { paths: pathsOf(changes) }),
    ...(changes.length === 1 && extension ? [ignore(t("changes.ignoreType", { extension }), { name: extension })] : []),
    ...(changes.length === 1 && folder ? [ignore(t("changes.ignoreFolder", { folder }), { paths: [folder] })] : []),
  ];
}

export function selectionMenu(changes: Change[]): MenuItem[][] {
  const [first, second] = changes;
  if (!first) return [];
  const shared = [changeItems(second ? "selected" : "file", changes), ignoreItems(changes)];
  return second ? shared : [...shared, [explainDiff({ path: first.path })], ...fileItems(first.path)];
}

/** Stashing and discarding take whole files. */
export function changeItems(which: "file" | "selected" | "checked" | "all", changes: Change[]): MenuItem[] {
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
