import { t } from "i18next";
import { hasMovedOn } from "../api/call";
import { faultOf } from "../api/fault";
import { perform } from "../api/plans";
import { fetchRemotes, reloadSync } from "../api/sync";
import type { Sync } from "../api/types";
import { named } from "../locales/i18n";
import { attempt } from "../state/activity";
import { askFor } from "../state/form";
import { useSyncing } from "../state/syncing";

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

/** The next sensible step, and a menu of the others. Each is for the branch that `sync` describes, and no other. */
export function syncActions(sync: Sync) {
  if (sync.step === "none") return { next: () => askForFirstRemote(sync), menu: [] };

  const { branch, source, destination } = sync;
  const fetchAll = () => transfer(t("sync.fetching"), (signal) => fetchRemotes(true, signal));
  const pull = () => transfer(t("sync.fetching"), (signal) => take(branch, signal));
  const push = () => (destination.where.remote ? pushTo(branch) : askWhichRemote(sync));

  const steps: Record<string, () => void> = { fetch: fetchAll, pull, diverged: pull, push, publish: push };
  const others = sync.remotes.filter((remote) => remote !== destination.where.remote);
  const menu = [
    [
      { label: t("sync.fetchAll"), run: fetchAll },
      { label: t("sync.pull"), hint: source.tip && source.name, disabled: !source.tip, run: pull },
      { label: t("sync.push"), hint: destination.where.remote && destination.name, run: push },
    ],
    others.map((remote) => ({ label: t("sync.pushTo", { remote }), run: () => pushTo(branch, remote) })),
  ];
  return { next: steps[sync.step], menu };
}
