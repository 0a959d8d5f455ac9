import { t } from "i18next";
import { hasMovedOn } from "../api/call";
import { faultOf } from "../api/fault";
import { perform, propose } from "../api/plans";
import { fetchRemotes, reloadSync } from "../api/sync";
import type { Sync } from "../api/types";
import { named } from "../locales/i18n";
import { attempt } from "../state/activity";
import { askFor } from "../state/form";
import { show } from "../state/layout";
import { useSyncing } from "../state/syncing";
import type { Command, WhyDisabled } from "../ui/command";
import type { CommandContext } from "./context";
import { whyNoBranch, whyNoCommits, whyNoRemote } from "./reasons";

/** Keeps the sync button busy, but only in the worktree that the work was started in. */
function transfer(label: string, work: (signal: AbortSignal) => Promise<unknown>) {
  useSyncing.setState({ isBusy: true });
  void attempt(label, async (signal) => {
    try {
      await work(signal);
    } finally {
      if (!hasMovedOn(signal)) useSyncing.setState({ isBusy: false });
    }
  });
}

/** Fetches, and then fast-forwards or offers the ways out of a divergence. It is false if there was nothing to take. */
async function take(branch: string, signal: AbortSignal) {
  await fetchRemotes(false, signal);
  try {
    await perform({ action: "pull", branch }, signal);
  } catch (error) {
    const { code } = faultOf(error);
    if (code === "in_sync") return false;
    if (code !== "diverged") throw error;
    await reloadSync();
    if (!hasMovedOn(signal)) useSyncing.setState({ diverged: branch });
  }
  return true;
}

async function send(branch: string, remote: string | undefined, signal: AbortSignal) {
  try {
    await perform({ action: "push", branch, remote }, signal);
  } catch (refusal) {
    // Someone else has pushed, so what the user needs is the choice of what to do about it.
    const isBehind = !remote && ["remote_moved", "diverged"].includes(faultOf(refusal).code);
    const isAnswered = isBehind && (await take(branch, signal).catch(unlessLeft(signal)));
    if (!isAnswered) throw refusal;
  }
}

/** Once the user has gone elsewhere, the refusal of their push is all that is left to tell. */
const unlessLeft = (signal: AbortSignal) => (error: unknown) => {
  if (hasMovedOn(signal) || faultOf(error).code === "other_branch") return false;
  throw error;
};

const pushTo = (branch: string, remote?: string) =>
  transfer(t("sync.pushing"), (signal) => send(branch, remote, signal));

const askWhichRemote = ({ branch, remotes }: Sync) =>
  askFor({
    title: named("syncStep", "publish"),
    description: t("sync.whichRemote"),
    questions: [{ label: t("sync.remote"), options: Object.fromEntries(remotes.map((name) => [name, name])) }],
    button: named("syncStep", "publish"),
    submit: async ([remote]) => pushTo(branch, remote),
  });

const askForFirstRemote = ({ branch }: Sync) =>
  askFor({
    title: t("sync.publishBranch", { branch }),
    description: t("sync.firstRemote"),
    questions: [{ label: t("repositories.address") }, { label: t("sync.remoteName"), initial: "origin" }],
    button: named("syncStep", "publish"),
    async submit([url, name], _, signal) {
      await perform({ action: "remote_add", branch, name, url }, signal);
      if (!hasMovedOn(signal)) pushTo(branch);
    },
  });

const fetchAll = () => transfer(t("sync.fetching"), (signal) => fetchRemotes(true, signal));

const pull = ({ branch }: Sync) => transfer(t("sync.fetching"), (signal) => take(branch, signal));

const push = (sync: Sync) => (sync.destination.where.remote ? pushTo(sync.branch) : askWhichRemote(sync));

/** It fetches first, so that the preview warns of what others have pushed since. */
const forcePush = ({ branch }: Sync) =>
  transfer(t("sync.fetching"), async (signal) => {
    await fetchRemotes(false, signal);
    await propose({ action: "sync_local", branch }, signal);
  });

/** The backend's step, or "force" for a branch that has diverged only by the user's own rewrite. */
export const stepOf = (sync: Sync) => (sync.isRewritten ? "force" : sync.step);

/** Each is for the branch that `sync` describes, and no other. */
const steps: Record<string, (sync: Sync) => void> = {
  none: askForFirstRemote,
  fetch: fetchAll,
  pull,
  diverged: pull,
  force: forcePush,
  push,
  publish: push,
};

type SyncContext = Pick<CommandContext, "sync" | "status" | "isSyncing">;

const whyBusy = ({ isSyncing }: SyncContext): WhyDisabled => isSyncing && t("why.syncing");

/** With no remote, the next step is to publish the branch to a first one. */
function whyNoStep({ sync, status }: SyncContext): WhyDisabled {
  if (!sync) return t("why.notRead");
  return sync.step === "none" && (whyNoBranch(status) || whyNoCommits(status));
}

/** The next sensible step. */
export const syncCommand = (context: SyncContext): Command => ({
  id: "sync.next",
  label: t("commands.sync"),
  keys: "Mod+Shift+S",
  whyDisabled: whyBusy(context) || whyNoStep(context),
  run: () => context.sync && steps[stepOf(context.sync)]?.(context.sync),
});

/** The steps to choose by hand. */
export function transferMenu(context: SyncContext): Command[][] {
  const { sync, status } = context;
  const whyNoFetch = whyBusy(context) || whyNoRemote(sync);
  // In a rebase the status names a branch, though none is checked out.
  const whyNoPull = whyNoFetch || (sync?.branch === "HEAD" && t("why.noBranch"));
  const whyNoPush = whyNoPull || whyNoCommits(status);
  const usual: Command[] = [
    {
      id: "sync.fetch",
      label: t("sync.fetchAll"),
      whyDisabled: whyNoFetch,
      run: fetchAll,
    },
    {
      id: "sync.pull",
      label: t("sync.pull"),
      hint: sync?.source.tip && sync.source.name,
      whyDisabled: whyNoPull || (!sync?.source.tip && t("why.noRemoteBranch")),
      run: () => sync && pull(sync),
    },
    {
      id: "sync.push",
      label: t("sync.push"),
      hint: sync?.destination.where.remote && sync.destination.name,
      whyDisabled: whyNoPush,
      run: () => sync && push(sync),
    },
  ];
  if (!sync) return [usual];

  const others = sync.remotes.filter((remote) => remote !== sync.destination.where.remote);
  const toOthers = others.map((remote) => ({
    id: `sync.push.${remote}`,
    label: t("sync.pushTo", { remote }),
    whyDisabled: whyNoPush,
    run: () => pushTo(sync.branch, remote),
  }));
  return [usual, toOthers];
}

export const manageRemotes = (): Command => ({
  id: "remotes.manage",
  label: t("remotes.manage"),
  run: () => show({ dialog: "remotes" }),
});
