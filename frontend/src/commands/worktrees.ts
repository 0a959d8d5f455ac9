import { t } from "i18next";
import { hasMovedOn } from "../api/call";
import { afterRun, isHere, propose } from "../api/plans";
import { readIgnoredFiles } from "../api/refs";
import { openRepository } from "../api/repositories";
import { openTerminal, readAgents } from "../api/review";
import type { Plan, Worktree } from "../api/types";
import { agentName } from "../locales/i18n";
import { attempt } from "../state/activity";
import { askFor } from "../state/form";
import { startReview } from "../state/reviewing";
import { useStarting } from "../state/starting";
import type { Command } from "../ui/command";
import { disableAll } from "../ui/command";
import { openCommand } from "./files";
import { preview } from "./operate";

const offeredFiles = 50;

const depthOf = (path: string) => path.split("/").length;

const start = (worktree: string, what: { setUp: string; agent: string }) =>
  attempt(t("welcome.opening"), () => openTerminal(worktree, what));

export const newWorktree = (branch = "", from = "") =>
  attempt(t("common.loading"), async (reading) => {
    const [ignored, agents] = await Promise.all([readIgnoredFiles(reading), readAgents()]);
    ignored.sort((a, b) => depthOf(a) - depthOf(b));
    if (hasMovedOn(reading)) return;
    const last = useStarting.getState();
    const agentChoice = {
      label: t("worktrees.terminalWith"),
      options: { "": t("worktrees.noAgent"), ...Object.fromEntries(agents.map((agent) => [agent, agentName(agent)])) },
      initial: agents.includes(last.agent) ? last.agent : "",
      optional: true,
    };
    askFor({
      title: t("branches.newWorktree"),
      description: t("branches.worktreeText"),
      questions: [
        { label: t("branches.branch"), hint: t("branches.branchHint"), initial: branch },
        { label: t("worktrees.base"), hint: t("worktrees.baseHint"), initial: from, optional: true },
        { label: t("branches.folder"), hint: t("branches.folderHint"), optional: true },
        { label: t("branches.copyIgnored"), checks: ignored.slice(0, offeredFiles), optional: true },
        { label: t("worktrees.setUp"), hint: t("worktrees.setUpHint"), initial: last.setUp, optional: true },
        ...(agents.length > 0 ? [agentChoice] : []),
      ],
      button: t("plan.preview"),
      async submit([name = "", base = "", folder = "", copied = "", command = "", agent = ""], _, signal) {
        const path = folder.trim() || `../${name.trim().replaceAll("/", "-")}`;
        const paths = copied.split("\0").slice(0, -1);
        const what = { setUp: command.trim(), agent };
        const plan = await propose({ action: "worktree_create", name, target: base.trim(), path, paths }, signal);
        useStarting.setState(what);
        if (what.setUp || agent) afterRun(plan, ({ preview: { title } }) => start(title.values.path ?? "", what));
      },
    });
  });

export const openWorktree = (path: string) => attempt(t("welcome.opening"), (signal) => openRepository(path, signal));

/** A plan that had to run in another worktree is continued and undone there. */
export const goWhereItRan = (plan: Plan) => isHere(plan) || openWorktree(plan.worktree);

/** Names a branch, or a worktree that is on none, to an operation. */
export const attemptOf = ({ branch, path }: { branch?: string; path?: string }) =>
  branch ? { target: branch } : { path };

export const throwAway = (which: { branch?: string; path?: string }) =>
  attempt(t("common.previewing"), async (signal) =>
    afterRun(await propose({ action: "throw_away", ...attemptOf(which) }, signal), goWhereItRan),
  );

/** The ways into a worktree. `agents` are those that are installed. */
export function enteringMenu({ path, missing, current }: Worktree, agents: string[]): Command[] {
  const commands: Command[] = [
    {
      id: "worktree.open",
      label: t("branches.openWorktree"),
      whyDisabled: current && t("why.openWorktree"),
      run: () => openWorktree(path),
    },
    ...(["editor", "terminal", "folder"] as const).map((tool) => openCommand(tool, "", path)),
    ...agents.map((agent) => ({
      id: `worktree.start.${agent}`,
      label: t("worktrees.startAgent", { name: agentName(agent) }),
      run: () => start(path, { setUp: "", agent }),
    })),
  ];
  return disableAll(commands, missing && t("why.missingFolder"));
}

export const removeCommand = ({ path, main, current }: Worktree): Command => ({
  id: "worktree.remove",
  label: t("branches.removeWorktree"),
  whyDisabled: (main && t("why.mainWorktree")) || (current && t("why.openWorktree")),
  dangerous: true,
  run: () => preview({ action: "worktree_remove", path }),
});

export const worktreeMenu = (worktree: Worktree, agents: string[]): Command[][] => [
  [{ id: "worktree.review", label: t("review.this"), run: () => startReview({ worktree: worktree.path }) }],
  enteringMenu(worktree, agents),
  [
    removeCommand(worktree),
    {
      id: "worktree.throwAway",
      label: t("review.throwAway"),
      whyDisabled: worktree.main && t("why.mainWorktree"),
      dangerous: true,
      run: () => throwAway(worktree),
    },
  ],
];
