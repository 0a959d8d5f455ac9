import { useEffect } from "react";
import { useTranslation } from "react-i18next";
import { faultOf } from "../../api/fault";
import { usePreview } from "../../api/plans";
import type { Request, Sync } from "../../api/types";
import { preview } from "../../commands/operate";
import { Dialog } from "../../components/Dialog";
import { FaultNotice } from "../../components/FaultNotice";
import { Progress } from "../../components/Progress";
import { say } from "../../locales/i18n";
import { closeDiverged } from "../../state/syncing";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Feedback";
import { PreviewGraph } from "../../ui/PreviewGraph";
import styles from "./Sync.module.css";

const ways = ["merge", "rebase", "remote", "local"] as const;

/** The four ways out, side by side, each with what git says it will do. It closes if the branch is left or mended. */
export function DivergedDialog({ branch, sync }: { branch: string; sync: Sync }) {
  const { t } = useTranslation();
  const { name, ahead, behind } = sync.source;
  const stillHolds = sync.branch === branch && ahead > 0 && behind > 0;
  useEffect(() => {
    if (!stillHolds) closeDiverged();
  }, [stillHolds]);
  if (!stillHolds) return null;

  const description = t("sync.divergedText", {
    name,
    yours: t("count.commits", { count: ahead }),
    theirs: t("count.commits", { count: behind }),
  });
  // A fork follows one remote and pushes to another, and only the second can be overwritten.
  const offered = ways.filter((way) => way !== "local" || sync.destination.behind > 0);
  return (
    <Dialog title={t("sync.diverged", { name })} description={description} width={1380} onClose={closeDiverged}>
      <div className={styles.ways}>
        {offered.map((way) => (
          <Way key={way} way={way} branch={branch} />
        ))}
      </div>
    </Dialog>
  );
}

function Way({ way, branch }: { way: (typeof ways)[number]; branch: string }) {
  const { t } = useTranslation();
  const request: Request = { action: `sync_${way}`, branch };
  const { data, error } = usePreview(request);
  const title = t(`sync.ways.${way}.title`);
  return (
    <article className={`stack ${styles.way}`} aria-label={title}>
      <div>
        <h3 className="strong">{title}</h3>
        <p className="muted small">{t(`sync.ways.${way}.text`)}</p>
      </div>
      {error && <FaultNotice fault={faultOf(error)} />}
      {!data && !error && <Progress label={t("common.previewing")} />}
      {data && (
        <>
          <PreviewGraph title={t("sync.after", { way: title })} rows={data.after} />
          {data.conflicts.length === 0 && way !== "local" && way !== "remote" && (
            <Notice tone="good">{t("sync.noConflicts")}</Notice>
          )}
          {data.overwrites.length > 0 && (
            <Notice tone="warning">{t("plan.overwritten", { count: data.overwrites.length })}</Notice>
          )}
          {data.notes.map(({ text, warning }) =>
            warning ? (
              <Notice key={say(text)} tone="warning">
                {say(text)}
              </Notice>
            ) : (
              <p key={say(text)} className="muted small">
                {say(text)}
              </p>
            ),
          )}
        </>
      )}
      <Button
        disabled={!data}
        onClick={() => {
          closeDiverged();
          void preview(request);
        }}
      >
        {title}…
      </Button>
    </article>
  );
}
