import { t } from "i18next";
import { create } from "zustand";
import { onLeaveRepository } from "../../api/call";
import { faultOf } from "../../api/fault";
import { perform } from "../../api/plans";
import { fetchRemotes } from "../../api/sync";
import type { Sync } from "../../api/types";
import { named } from "../../locales/i18n";
import { attempt } from "../../ui/activity";
import { askFor } from "../../ui/FormDialog";

export const useSyncing = create<{ isBusy: boolean; diverged?: Sync }>(() => ({ isBusy: false }));

const setBusy = (isBusy: boolean) => useSyncing.setState({ isBusy });

export const setDiverged = (diverged?: Sync) => useSyncing.setState({ diverged });

onLeaveRepository(setDiverged);

function transfer(label: string, work: (signal: AbortSignal) => Promise<unknown>) {
  setBusy(true);
  void attempt(label, work).finally(() => setBusy(false));
}

async function take(signal: AbortSignal) {
  const fresh = await fetchRemotes(false, signal);
  if (fresh.source.behind > 0 && fresh.source.ahead > 0) setDiverged(fresh);
  else if (fresh.source.behind > 0) await perform({ action: "pull" }, signal);
}

async function send(remote: string | undefined, signal: AbortSignal) {
  try {
    await perform({ action: "push", remote }, signal);
  } catch (error) {
    // Someone else has pushed, so what the user needs is the choice of what to do about it.
    if (remote || !["remote_moved", "diverged"].includes(faultOf(error).code)) throw error;
    await take(signal);
  }
}

/** The next sensible step, and a menu of the others. */
export function syncActions(sync: Sync) {
  const fetchAll = () => transfer(t("sync.fetching"), (signal) => fetchRemotes(true, signal));
  const pull = () => transfer(t("sync.fetching"), take);
  const pushTo = (remote?: string) => transfer(t("sync.pushing"), (signal) => send(remote, signal));
  const push = () =>
    sync.destination.where.remote
      ? pushTo()
      : askFor({
          title: named("syncStep", "publish"),
          description: t("sync.whichRemote"),
          questions: [
            { label: t("sync.remote"), options: Object.fromEntries(sync.remotes.map((name) => [name, name])) },
          ],
          button: named("syncStep", "publish"),
          submit: async ([remote]) => pushTo(remote),
        });

  const steps: Record<string, () => void> = { fetch: fetchAll, pull, diverged: pull, push, publish: push };
  const others = sync.remotes.filter((remote) => remote !== sync.destination.where.remote);
  const menu = [
    [
      { label: t("sync.fetchAll"), run: fetchAll },
      { label: t("sync.pull"), hint: sync.source.tip && sync.source.name, disabled: !sync.source.tip, run: pull },
      { label: t("sync.push"), hint: sync.destination.where.remote && sync.destination.name, run: push },
    ],
    others.map((remote) => ({ label: t("sync.pushTo", { remote }), run: () => pushTo(remote) })),
  ];
  return { next: steps[sync.step], menu };
}
