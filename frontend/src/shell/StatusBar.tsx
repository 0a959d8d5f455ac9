import type { TFunction } from "i18next";
import { Plug, Terminal, TriangleAlert } from "lucide-react";
import { useEffect } from "react";
import { useTranslation } from "react-i18next";
import { useAgentStatus } from "../api/agents";
import { useSession } from "../api/call";
import { useSituation } from "../api/conflicts";
import { hasRun, isHere, usePlans } from "../api/plans";
import { useBoard, useBoardRefreshing } from "../api/pulls";
import { useSettings } from "../api/settings";
import { innermostSteps } from "../api/steps";
import { useSync } from "../api/sync";
import type { Brought, Plan } from "../api/types";
import { askToOpen, canOpen } from "../commands/pulls";
import { undoRevert } from "../commands/take";
import { openWorktree } from "../commands/worktrees";
import { CommandButton } from "../components/CommandButton";
import { titleOf } from "../components/PlanCard";
import { Progress } from "../components/Progress";
import { ProtectionStatus } from "../features/timeline/ProtectionStatus";
import { say } from "../locales/i18n";
import { shortAge } from "../locales/time";
import { dismissFault, showFault, useActivity, useJob } from "../state/activity";
import { showSettings, useLayout } from "../state/layout";
import { useRefusal } from "../state/refusal";
import { Button } from "../ui/Button";
import { useNow } from "../ui/useNow";
import styles from "./Shell.module.css";

/** How the last operation stands. One that failed or was cancelled has its own notice. */
function outcomeOf(t: TFunction, plan: Plan, waitingSteps: number) {
  if (!hasRun(plan)) return undefined;
  const what = titleOf(plan);
  const { error, deviation } = plan.result;
  const isWithinStop = innermostSteps(plan.preview).every((step) => step.withinStop);
  const hasEnded = plan.status === "completed" || (isWithinStop && !error);
  if (!hasEnded) return t("shell.stopped", { what });
  if (deviation) return t("shell.notAsPreviewed", { what });
  if (waitingSteps > 0) return t("shell.stepsWait", { what, count: waitingSteps });
  return t("shell.done", { what });
}

function Outcome({ plan }: { plan: Plan }) {
  const { t } = useTranslation();
  const waitingSteps = useSituation().data?.plan?.rest.length ?? 0;
  return outcomeOf(t, plan, waitingSteps);
}

export function StatusBar() {
  const { t } = useTranslation();
  const job = useJob();
  const last = usePlans(({ byId, lastStarted = "" }) => byId[lastStarted]);
  const problem = useSettings().data?.problem;
  const isOpen = useSession((session) => Boolean(session.repository));
  const refusal = useRefusal((state) => state.reason);

  function news() {
    if (refusal) return <span className="strong">{t("shell.refused", { reason: refusal })}</span>;
    if (problem) return say(problem.message);
    return last && <Outcome plan={last} />;
  }

  return (
    <footer className={styles.statusBar}>
      {isOpen && <ProtectionStatus />}
      {problem && <TriangleAlert size={14} className={styles.alarm} />}
      <span className="fill" role="status">
        {news()}
      </span>
      {last?.status === "needs_attention" && !isHere(last) && (
        <Button onClick={() => openWorktree(last.worktree)}>{t("branches.openWorktree")}</Button>
      )}
      {last?.status === "completed" && last.preview.action === "changes_revert" && !isHere(last) && (
        <Button onClick={() => undoRevert(last)}>{t("review.undoRevert")}</Button>
      )}
      {isOpen && <PullRequestOffer after={last} />}
      {job && <Progress label={job.label} onCancel={job.cancel} />}
      {isOpen && <RepositoryStatus />}
    </footer>
  );
}

/** After a push, a branch that has no pull request is offered one. */
function PullRequestOffer({ after }: { after?: Plan }) {
  const { t } = useTranslation();
  const board = useBoard();
  const pushed = after?.status === "completed" && !after.preview.irreversible ? after.preview.remoteEffects : [];
  const branch = pushed.find(
    ({ name, to }) => name.startsWith("refs/heads/") && to !== null && canOpen(board, name),
  )?.name;
  return branch && <Button onClick={() => askToOpen(branch)}>{t("pulls.open")}…</Button>;
}

function RepositoryStatus() {
  useBoardRefreshing();
  const { t } = useTranslation();
  const agents = useAgentStatus().data;
  const gitLog = useLayout((layout) => layout.gitLog);
  return (
    <>
      <FetchStatus />
      <Button look="quiet" onClick={() => showSettings("agents")}>
        <Plug size={14} />
        {agents?.enabled ? t("agents.on", { count: agents.clients.length }) : t("agents.off")}
      </Button>
      <CommandButton command="view.gitLog" look="quiet" aria-expanded={gitLog}>
        <Terminal size={14} />
        {t("log.title")}
      </CommandButton>
    </>
  );
}

function FetchStatus() {
  const { t } = useTranslation();
  const now = useNow();
  const fetched = useSync().data?.fetched;
  // The notice of a failed fetch ends with the failure.
  const failure = fetched?.error?.code;
  useEffect(() => {
    return () => {
      if (failure && useActivity.getState().fault?.code === failure) dismissFault();
    };
  }, [failure]);

  if (!fetched) return null;
  const { error, time, brought } = fetched;
  if (error) {
    return (
      <Button look="quiet" className={styles.alarm} onClick={() => showFault(error)}>
        <TriangleAlert size={14} />
        {t("sync.fetchFailed")}
      </Button>
    );
  }
  if (time <= 0) return null;
  const when = now - time < 60 ? t("sync.fetchedNow") : t("sync.fetched", { age: shortAge(time, now) });
  return <span className="clip">{t("sync.brought.line", { when, what: newsOf(t, brought) })}</span>;
}

function newsOf(t: TFunction, brought?: Brought) {
  const grown = brought?.grown.map(({ name, commits }) => `${name} +${commits}`) ?? [];
  const counted = (["new", "moved", "gone"] as const).flatMap((kind) =>
    brought?.[kind] ? t(`sync.brought.${kind}`, { count: brought[kind] }) : [],
  );
  return [...grown, ...counted].join(t("common.listSeparator")) || t("sync.brought.nothing");
}
