import { t } from "i18next";
import { knownBoard, refreshPulls } from "../../api/pulls";
import { fullName } from "../../api/refs";
import { askToConnect, forgeCommands } from "../../commands/forge";
import { operate, preview } from "../../commands/operate";
import { pullMenu, reviewPull } from "../../commands/pulls";
import { refMenu, switchTo } from "../../commands/refs";
import { showOnlyCommand } from "../../commands/scope";
import { manageRemotes } from "../../commands/sync";
import { deleteAllCommand } from "../../commands/upkeep";
import { openWorktree, worktreeMenu } from "../../commands/worktrees";
import { attempt } from "../../state/activity";
import { setOpen } from "../../state/folds";
import { show, useLayout } from "../../state/layout";
import { startReview } from "../../state/reviewing";
import { revealCommit, revealRef } from "../../state/selection";
import type { Command, MenuItem } from "../../ui/command";
import type { Row } from "./rows";

/** A click or the space bar takes a glance at a row. A double click or Enter goes there. */
export function activate(row: Row, branch: string, how: "glance" | "enter") {
  const isReviewing = useLayout.getState().view === "review";
  switch (row.kind) {
    case "section":
    case "folder":
      return setOpen(row.key, !row.isOpen);
    case "pull":
      return reviewPull(row.pull);
    case "forge":
      return knownBoard()?.isConnected
        ? attempt(t("common.loading"), (signal) => refreshPulls(signal))
        : askToConnect();
    case "stash":
      return show({ dialog: "stashes", subject: row.stash.id });
    case "worktree": {
      const { path, head, missing, current } = row.worktree;
      if (how === "enter" && !missing) return openWorktree(path);
      if (isReviewing || !current) return startReview({ worktree: path });
      return head.commit ? revealCommit(head.commit) : undefined;
    }
    case "ref": {
      const { ref } = row;
      const isCurrent = ref.kind === "branch" && ref.name === branch;
      if (how === "glance" && isReviewing) return startReview({ target: fullName(ref) });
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
export function menuOf(rows: Row[], branch: string, remotes: string[], agents: string[]): MenuItem[][] {
  const [row, second] = rows;
  const board = knownBoard();
  if (second) {
    const refs = rows.flatMap((each) => (each.kind === "ref" ? each.ref : []));
    return refs.length > 0 ? [[showOnlyCommand(refs.map(fullName))], [deleteAllCommand(refs)]] : [];
  }
  switch (row?.kind) {
    case "ref":
      return refMenu(row.ref, branch, remotes);
    case "worktree":
      return worktreeMenu(row.worktree, agents);
    case "stash":
      return stashMenu(row.stash.id);
    case "pull":
      return board ? pullMenu(board, row.pull) : [];
    case "forge":
      return [forgeCommands(board)];
    case "section":
      if (row.section === "pulls") return [forgeCommands(board)];
      return row.section === "remotes" ? [[manageRemotes()]] : [];
    default:
      return [];
  }
}
