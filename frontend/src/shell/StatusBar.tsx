import type { TFunction } from "i18next";
import { Plug, Terminal, TriangleAlert } from "lucide-react";
import { useEffect } from "react";
import { useTranslation } from "react-i18next";
import { useAgentStatus } from "../api/agents";
import { useSession } from "../api/call";
import { hasRun, isHere, usePlans } from "../api/plans";
import { useSettings } from "../api/settings";
import { useSync } from "../api/sync";
import type { Plan } from "../api/types";
import { openWorktree } from "../commands/refs";
import { titleOf } from "../components/PlanCard";
import { Progress } from "../components/Progress";
import { ProtectionStatus } from "../features/timeline/ProtectionStatus";
import { say } from "../locales/i18n";
import { shortAge } from "../locales/time";
import { dismissFault, useActivity } from "../state/activity";
import { show, showSettings, useLayout } from "../state/layout";
import { Button } from "../ui/Button";
import { useNow } from "../ui/useNow";
import styles from "./Shell.module.css";

/** These do all that they say, even though the merge or the rebase around them is still stopped. */
const stepsOfAStop = ["resolve", "unresolve", "commit", "amend"];

/** How the last operation stands. One that failed or was cancelled has its own notice. */
function outcomeOf(t: TFunction, plan: Plan) {
  if (!hasRun(plan)) return undefined;
  const what = titleOf(plan);
  const { error, deviation } = plan.result;
  const hasEnded = plan.status === "completed" || (stepsOfAStop.includes(plan.request.action) && !error);
  if (!hasEnded) return t("shell.stopped", { what });
  return t(deviation ? "shell.notAsPreviewed" : "shell.done", { what });
}

export function StatusBar() {
  const { t } = useTranslation();
  const job = useActivity(({ jobs }) => jobs.at(-1));
  const last = usePlans(({ byId, lastStarted = "" }) => byId[lastStarted]);
  const problem = useSettings().data?.problem;
  const isOpen = useSession((session) => Boolean(session.repository));
  return (
    <footer className={styles.statusBar}>
      {isOpen && <ProtectionStatus />}
      {problem && <TriangleAlert size={14} className={styles.alarm} />}
      <span className="fill" role="status">
        {problem ? say(problem.message) : last && outcomeOf(t, last)}
      </span>
      {last?.status === "needs_attention" && !isHere(last) && (
        <Button onClick={() => openWorktree(last.worktree)}>{t("branches.openWorktree")}</Button>
      )}
      {job && <Progress label={job.label} onCancel={job.cancel} />}
      {isOpen && <RepositoryStatus />}
    </footer>
  );
}

function RepositoryStatus() {
  const { t } = useTranslation();
  const now = useNow();
  const agents = useAgentStatus().data;
  const fetched = useSync().data?.fetched;
  const gitLog = useLayout((layout) => layout.gitLog);
  // The notice of a failed fetch ends with the failure.
  const failure = fetched?.error?.code;
  useEffect(() => {
    return () => {
      if (failure && useActivity.getState().fault?.code === failure) dismissFault();
    };
  }, [failure]);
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
        {agents?.enabled ? t("agents.on", { count: agents.clients.length }) : t("agents.off")}
      </Button>
      <Button look="quiet" aria-expanded={gitLog} onClick={() => show({ gitLog: !gitLog })}>
        <Terminal size={14} />
        {t("log.title")}
      </Button>
    </>
  );
}
