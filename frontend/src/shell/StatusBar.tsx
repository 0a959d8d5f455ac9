import { ShieldCheck, TriangleAlert, X } from "lucide-react";
import { useTranslation } from "react-i18next";
import { usePlans } from "../api/plans";
import { useSettings } from "../api/settings";
import { say } from "../locales/i18n";
import { dismissFault, useActivity } from "../ui/activity";
import { IconButton } from "../ui/Button";
import { FaultNotice, Progress } from "../ui/Feedback";
import styles from "./Shell.module.css";

export function StatusBar() {
  const { t } = useTranslation();
  const { jobs, fault } = useActivity();
  const done = usePlans((plans) => plans.lastCompleted);
  const problem = useSettings().data?.problem;
  const job = jobs.at(-1);
  const warning = done?.result.deviated ? t("shell.deviated", { what: say(done.preview.title) }) : undefined;
  const alarm = warning ?? (problem && say(problem.message));
  return (
    <footer className={styles.statusBar}>
      {alarm ? <TriangleAlert size={14} className={styles.alarm} /> : <ShieldCheck size={14} />}
      <span className="fill" role="status">
        {alarm ?? (done ? t("shell.done", { what: say(done.preview.title) }) : t("shell.promise"))}
      </span>
      {job && <Progress label={job.label} onCancel={job.cancel} />}
      {fault && (
        <div className={styles.toast}>
          <FaultNotice
            fault={fault}
            action={
              <IconButton label={t("common.dismiss")} onClick={dismissFault}>
                <X />
              </IconButton>
            }
          />
        </div>
      )}
    </footer>
  );
}
