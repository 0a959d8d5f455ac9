import { useTranslation } from "react-i18next";
import { approveInTurn, closeBatches, previewTogether, useBatches, useWaitingMembers } from "../../api/batch";
import { isHere, isOutdated, isWaiting } from "../../api/plans";
import type { Plan } from "../../api/types";
import { Dialog } from "../../components/Dialog";
import { FaultNotice } from "../../components/FaultNotice";
import { DeviationNotice, placeOf, StatusBadge } from "../../components/PlanCard";
import { Progress } from "../../components/Progress";
import { attempt } from "../../state/activity";
import { useTask } from "../../state/useTask";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Feedback";
import styles from "./Approval.module.css";
import { InView } from "./InView";
import { messagesOf, PreviewBody } from "./PreviewBody";
import { UndoPromise } from "./UndoPromise";

/** Several harmless plans, to approve after one look at them all. */
export function BatchDialog() {
  const batches = useBatches();
  // The key makes a fresh preview start without the old one's failure.
  return batches[0] && <Batches key={batches[0].planId} batches={batches} />;
}

function Batches({ batches }: { batches: Plan[] }) {
  const { t } = useTranslation();
  const remaining = useWaitingMembers(batches);
  const run = useTask(async (signal) => {
    if (await approveInTurn(batches, signal)) await closeBatches();
  });
  const refresh = useTask((signal) => previewTogether(remaining, signal));
  const close = () => attempt(t("common.cancel"), closeBatches);

  const count = batches.flatMap((batch) => batch.members ?? []).length;
  // What the user has looked at runs as a whole. Once a part of it has gone, the rest needs a new look.
  const isIntact = batches.every(isWaiting);
  const isBusy = run.isRunning || refresh.isRunning;
  const fault = refresh.fault ?? (batches.some(isOutdated) ? undefined : run.fault);

  function renderProgress() {
    if (run.isRunning) return <Progress label={t("approval.running")} onCancel={run.cancel} />;
    if (refresh.isRunning) return <Progress label={t("common.previewing")} onCancel={refresh.cancel} />;
    return isIntact && <UndoPromise previews={batches.map((batch) => batch.preview)} />;
  }

  const offersRun = isIntact || run.isRunning;
  const footer = (
    <>
      <div className={`row muted ${styles.promise}`}>{renderProgress()}</div>
      <Button onClick={close} disabled={isBusy}>
        {t(offersRun ? "common.cancel" : "common.close")}
      </Button>
      {offersRun && (
        <Button look="primary" onClick={run.start} disabled={isBusy}>
          {t("batch.run", { count })}
        </Button>
      )}
      {!offersRun && remaining.length > 0 && (
        <Button look="primary" onClick={refresh.start} disabled={isBusy}>
          {t("batch.previewRest", { count: remaining.length })}
        </Button>
      )}
    </>
  );
  return (
    <Dialog
      title={t("batch.title", { count })}
      description={isIntact ? `${t("batch.order")} · ${t("approval.unchanged")}` : t("batch.order")}
      width={860}
      onClose={isBusy ? undefined : close}
      footer={footer}
    >
      {fault && (
        <InView>
          <FaultNotice fault={fault} />
        </InView>
      )}
      {batches.map((batch) => (
        <Batch key={batch.planId} batch={batch} namesPlace={batches.length > 1 || !isHere(batch)} />
      ))}
    </Dialog>
  );
}

function Batch({ batch, namesPlace }: { batch: Plan; namesPlace: boolean }) {
  const { t } = useTranslation();
  return (
    <section className={styles.batch} aria-label={placeOf(batch)}>
      {namesPlace && (
        <header className="row">
          <h3 className="clip strong selectable">{t("batch.place", { path: batch.worktree })}</h3>
          {!isWaiting(batch) && <StatusBadge plan={batch} />}
        </header>
      )}
      {isOutdated(batch) && (
        <InView>
          <Notice tone="error">{t("batch.outdated")}</Notice>
        </InView>
      )}
      {batch.result.error && (
        <InView>
          <FaultNotice fault={batch.result.error} />
        </InView>
      )}
      <DeviationNotice plan={batch} />
      <PreviewBody plan={batch} messages={messagesOf(batch)} />
    </section>
  );
}
