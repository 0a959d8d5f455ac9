import { useTranslation } from "react-i18next";
import { perform } from "../../api/plans";
import type { Status } from "../../api/types";
import { preview } from "../../commands/operate";
import { FaultNotice } from "../../components/FaultNotice";
import { Progress } from "../../components/Progress";
import { named } from "../../locales/i18n";
import { useCommitMessage } from "../../state/commitDraft";
import { show } from "../../state/layout";
import { useOperation } from "../../state/useOperation";
import { Button } from "../../ui/Button";
import { DismissButton } from "../../ui/Feedback";
import styles from "./CommitForm.module.css";

/** The way on from a merge, a rebase, a cherry-pick, a revert or an am that has stopped. */
export function Paused({ status: { operation, changes } }: { status: Status }) {
  const { t } = useTranslation();
  const resume = useOperation((signal) => perform({ action: "continue" }, signal));
  // Continue would go past the commit, and leave its new message behind.
  const isAmending = useCommitMessage().amend && operation === "rebase";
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
          <Button look="primary" disabled={isAmending || resume.isRunning} onClick={resume.start}>
            {t("common.continue")}
          </Button>
        )}
        <Button disabled={resume.isRunning} onClick={() => preview({ action: "abort" })}>
          {t("conflicts.abort")}
        </Button>
      </div>
    </div>
  );
}
