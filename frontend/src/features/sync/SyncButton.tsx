import { ArrowDown, ArrowUp, ChevronDown, CloudUpload, RefreshCw } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { faultOf } from "../../api/fault";
import { perform } from "../../api/plans";
import { fetchRemotes, useSync } from "../../api/sync";
import type { Sync } from "../../api/types";
import { named } from "../../locales/i18n";
import { attempt } from "../../ui/activity";
import { Button } from "../../ui/Button";
import { Spinner } from "../../ui/Feedback";
import { askFor } from "../../ui/FormDialog";
import { DropdownMenu } from "../../ui/Menu";
import { DivergedDialog } from "./DivergedDialog";
import styles from "./Sync.module.css";

const icons: Record<string, typeof ArrowUp> = { pull: ArrowDown, push: ArrowUp, publish: CloudUpload };

/** One button for the next sensible step, and a menu for the others. */
export function SyncButton() {
  const { t } = useTranslation();
  const sync = useSync().data?.sync;
  const [isBusy, setBusy] = useState(false);
  const [diverged, setDiverged] = useState<Sync>();
  if (!sync || sync.step === "none") return null;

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
  const Icon = icons[sync.step] ?? RefreshCw;
  const { ahead, behind, name } = sync.step === "push" ? sync.destination : sync.source;
  const others = sync.remotes.filter((remote) => remote !== sync.destination.where.remote);
  const menu = [
    [
      { label: t("sync.fetchAll"), run: fetchAll },
      { label: t("sync.pull"), hint: sync.source.tip && sync.source.name, disabled: !sync.source.tip, run: pull },
      { label: t("sync.push"), hint: sync.destination.where.remote && sync.destination.name, run: push },
    ],
    others.map((remote) => ({ label: t("sync.pushTo", { remote }), run: () => pushTo(remote) })),
  ];
  return (
    <div className={styles.split}>
      <Button
        disabled={isBusy}
        onClick={steps[sync.step]}
        title={ahead + behind > 0 ? t("shell.aheadBehind", { ahead, behind, upstream: name }) : undefined}
      >
        {isBusy ? <Spinner /> : <Icon />}
        {named("syncStep", sync.step)}
        {ahead + behind > 0 && (
          <span className="muted">
            {ahead > 0 && `↑${ahead}`} {behind > 0 && `↓${behind}`}
          </span>
        )}
      </Button>
      <DropdownMenu groups={menu}>
        <Button aria-label={t("sync.more")} disabled={isBusy}>
          <ChevronDown size={14} className="muted" />
        </Button>
      </DropdownMenu>
      {diverged && <DivergedDialog sync={diverged} onClose={() => setDiverged(undefined)} />}
    </div>
  );
}
