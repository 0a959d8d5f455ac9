import { Plug, Terminal, TriangleAlert, X } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useDoor } from "../api/agents";
import { useSession } from "../api/call";
import { isHere, usePlans } from "../api/plans";
import { useSettings } from "../api/settings";
import { useSync } from "../api/sync";
import { ProtectionStatus } from "../features/timeline/ProtectionStatus";
import { say } from "../locales/i18n";
import { shortAge } from "../locales/time";
import { dismissFault, useActivity } from "../ui/activity";
import { Button, IconButton } from "../ui/Button";
import { FaultNotice, Progress } from "../ui/Feedback";
import { show, showSettings, useLayout } from "../ui/layout";
import { placeOf } from "../ui/PlanCard";
import { openWorktree } from "../ui/refActions";
import { useNow } from "../ui/useNow";
import styles from "./Shell.module.css";

export function StatusBar() {
  const { t } = useTranslation();
  const { jobs, fault } = useActivity();
  const done = usePlans((plans) => plans.lastRunAnywhere);
  const problem = useSettings().data?.problem;
  const isOpen = useSession((session) => Boolean(session.repository));
  const job = jobs.at(-1);
  const what = done && [say(done.preview.title), !isHere(done) && placeOf(done)].filter(Boolean).join(" · ");
  const warning = done?.result.deviation && t("shell.deviated", { what, how: say(done.result.deviation) });
  const alarm = warning ?? (problem && say(problem.message));
  return (
    <footer className={styles.statusBar}>
      {isOpen && <ProtectionStatus />}
      {alarm && <TriangleAlert size={14} className={styles.alarm} />}
      <span className="fill" role="status">
        {alarm ?? (done && t(done.status === "completed" ? "shell.done" : "shell.stopped", { what }))}
      </span>
      {done?.status === "needs_attention" && !isHere(done) && (
        <Button onClick={() => openWorktree(done.worktree)}>{t("branches.openWorktree")}</Button>
      )}
      {job && <Progress label={job.label} onCancel={job.cancel} />}
      {isOpen && <RepositoryStatus />}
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

function RepositoryStatus() {
  const { t } = useTranslation();
  const now = useNow();
  const door = useDoor().data;
  const fetched = useSync().data?.fetched;
  const gitLog = useLayout((layout) => layout.gitLog);
  return (
    <>
      {fetched?.error ? (
        <Button look="quiet" className={styles.alarm} onClick={() => useActivity.setState({ fault: fetched.error })}>
          <TriangleAlert size={14} />
          {t("sync.fetchFailed")}
        </Button>
      ) : (
        fetched &&
        fetched.time > 0 && (
          <span>
            {now - fetched.time < 60 ? t("sync.fetchedNow") : t("sync.fetched", { age: shortAge(fetched.time, now) })}
          </span>
        )
      )}
      <Button look="quiet" onClick={() => showSettings("agents")}>
        <Plug size={14} />
        {door?.enabled ? t("agents.on", { count: door.clients.length }) : t("agents.off")}
      </Button>
      <Button look="quiet" aria-expanded={gitLog} onClick={() => show({ gitLog: !gitLog })}>
        <Terminal size={14} />
        {t("log.title")}
      </Button>
    </>
  );
}
