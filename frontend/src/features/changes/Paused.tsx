import { useTranslation } from "react-i18next";
import { useSituation } from "../../api/conflicts";
import { perform } from "../../api/plans";
import type { Status } from "../../api/types";
import { abortLabel, continueLabel } from "../../commands/paused";
import { CommandButton } from "../../components/CommandButton";
import { FaultNotice } from "../../components/FaultNotice";
import { Progress } from "../../components/Progress";
import { named } from "../../locales/i18n";
import { show } from "../../state/layout";
import { useOperation } from "../../state/useOperation";
import { Button } from "../../ui/Button";
import { DismissButton } from "../../ui/Feedback";
import styles from "./CommitForm.module.css";

/** The way on from a merge, a rebase, a cherry-pick, a revert or an am that has stopped. */
export function Paused({ status: { operation, changes } }: { status: Status }) {
  const { t } = useTranslation();
  const resume = useOperation((signal) => perform({ action: "continue" }, signal));
  const plan = useSituation().data?.plan;
  const conflicts = changes.filter((change) => change.kind === "conflicted").length;
  return (
    <div className={`stack ${styles.form}`}>
      <div>
        <h3 className="strong">{t("commit.paused", { operation: named("inProgress", operation) })}</h3>
        <p className="muted small">
          {conflicts > 0 ? t("conflicts.left", { count: conflicts }) : t("commit.continues")}
        </p>
      </div>
      {resume.fault && <FaultNotice fault={resume.fault} action={<DismissButton onClick={resume.reset} />} />}
      {resume.isRunning && <Progress label={t("approval.running")} onCancel={resume.cancel} />}
      <div className={`row ${styles.choices}`}>
        {conflicts > 0 ? (
          <Button look="primary" onClick={() => show({ view: "conflicts" })}>
            {t("commit.showConflicts")}
          </Button>
        ) : (
          <CommandButton command="operation.continue" look="primary" disabled={resume.isRunning} onClick={resume.start}>
            {continueLabel(plan)}
          </CommandButton>
        )}
        <CommandButton command="operation.abort" disabled={resume.isRunning}>
          {abortLabel(plan)}
        </CommandButton>
      </div>
    </div>
  );
}
