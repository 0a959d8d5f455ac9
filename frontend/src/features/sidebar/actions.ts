import { t } from "i18next";
import { fullName } from "../../api/refs";
import { openCommands } from "../../commands/files";
import { operate, preview } from "../../commands/operate";
import { openWorktree, refMenu, switchTo, worktreeMenu } from "../../commands/refs";
import { showOnlyCommand } from "../../commands/scope";
import { manageRemotes } from "../../commands/sync";
import { deleteAllCommand } from "../../commands/upkeep";
import { setOpen } from "../../state/folds";
import { show } from "../../state/layout";
import { revealCommit, revealRef } from "../../state/selection";
import type { Command } from "../../ui/command";
import type { Row } from "./rows";

/** A click or the space bar takes a glance at a row. A double click or Enter goes there. */
export function activate(row: Row, branch: string, how: "glance" | "enter") {
  switch (row.kind) {
    case "section":
    case "folder":
      return setOpen(row.key, !row.isOpen);
    case "stash":
      return show({ dialog: "stashes", subject: row.stash.id });
    case "worktree": {
      const { path, head, missing } = row.worktree;
      if (how === "enter" && !missing) return openWorktree(path);
      return head.commit ? revealCommit(head.commit) : undefined;
    }
    case "ref": {
      const { ref } = row;
      const isCurrent = ref.kind === "branch" && ref.name === branch;
      if (how === "glance" || isCurrent) return revealRef(fullName(ref));
      // A branch can be checked out in only one worktree, so going to it means going there.
      return ref.worktree ? openWorktree(ref.worktree) : switchTo(ref);
    }
  }
}

const stashMenu = (target: string): Command[][] => [
  [
    { id: "stash.pop", label: t("stashes.pop"), run: () => operate({ action: "stash_pop", target }) },
    { id: "stash.apply", label: t("stashes.apply"), run: () => operate({ action: "stash_apply", target }) },
  ],
  [
    {
      id: "stash.drop",
      label: t("stashes.drop"),
      dangerous: true,
      run: () => preview({ action: "stash_drop", target }),
    },
  ],
];

/** Of several rows, only the refs have commands in common. */
export function menuOf(rows: Row[], branch: string, remotes: string[]): Command[][] {
  const [row, second] = rows;
  if (second) {
    const refs = rows.flatMap((each) => (each.kind === "ref" ? each.ref : []));
    return refs.length > 0 ? [[showOnlyCommand(refs.map(fullName))], [deleteAllCommand(refs)]] : [];
  }
  switch (row?.kind) {
    case "ref":
      return refMenu(row.ref, branch, remotes);
    case "worktree":
      return row.worktree.current ? [openCommands([""])] : worktreeMenu(row.worktree);
    case "stash":
      return stashMenu(row.stash.id);
    case "section":
      return row.section === "remotes" ? [[manageRemotes()]] : [];
    default:
      return [];
  }
}
