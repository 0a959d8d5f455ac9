import { t } from "i18next";
import {
  Archive,
  ArrowUp,
  Bot,
  ChevronDown,
  ChevronRight,
  FileDiff,
  FolderGit2,
  GitBranch,
  GitCommitHorizontal,
  ListOrdered,
  type LucideIcon,
  Pencil,
  Pin,
  ShieldCheck,
  Tag,
  Terminal,
  TriangleAlert,
  Undo2,
} from "lucide-react";
import { agentName, named, say } from "../../locales/i18n";
import { clockTime, dayName, exactTime, fullDate, secondsOf } from "../../locales/time";
import { IconButton } from "../../ui/Button";
import { canUnfold, editedIn, isTurn, type Row } from "./runs";
import styles from "./Timeline.module.css";

const icons: Record<string, LucideIcon> = {
  undo: Undo2,
  push: ArrowUp,
  steps: ListOrdered,
  worktree: FolderGit2,
  stash: Archive,
  tag: Tag,
  branch: GitBranch,
  commits: GitCommitHorizontal,
  files: FileDiff,
};

/** What a row says happened, and the facts below that. */
export function describe(row: Row) {
  const { moment, run } = row;
  const { operation, problem, loss, edits, automatic, label, agent } = moment;
  const who = agent ? agentName(agent.name) : t("loss.outside");
  if (problem) return { Icon: TriangleAlert, title: t("timeline.damaged"), facts: [], isAlarming: true };
  if (loss && moment.title) {
    const where = loss.during ? t("loss.during", { what: say(loss.during) }) : who;
    const facts = [where, agent?.command || loss.move];
    return { Icon: TriangleAlert, title: say(moment.title), facts, isAlarming: true };
  }
  if (operation) {
    const { category, origin, client = "", outcome, isStep } = operation;
    const isAlarming = outcome === "interrupted";
    return {
      Icon: isAlarming ? TriangleAlert : (icons[category] ?? ShieldCheck),
      title: say(operation.title),
      facts: [named("author", origin, { client }), outcome !== "completed" && !isStep && named("outcome", outcome)],
      isAlarming,
    };
  }
  if (!automatic) return { Icon: ShieldCheck, title: label || t("timeline.unlabelled"), facts: [t("timeline.saved")] };
  // There was no earlier point to compare it with.
  if (!edits) return { Icon: ShieldCheck, title: label || t("timeline.asFound"), facts: [t("timeline.automatic")] };

  const { paths, count } = editedIn(run);
  const what = count > 0 ? t("timeline.edited", { count }) : t("timeline.caughtUp");
  const names = paths.join(t("common.listSeparator"));
  if (isTurn(row)) {
    const title = agent?.prompt || t("timeline.turn", { agent: who });
    return { Icon: Bot, title, facts: [who, count > 0 ? what : edits.move, names] };
  }
  if (agent?.command) return { Icon: Terminal, title: agent.command, facts: [who, names || edits.move] };
  if (edits.move) return { Icon: Terminal, title: edits.move, facts: [who] };

  const oldest = run.at(-1) ?? moment;
  const from = clockTime(secondsOf(oldest.time));
  const to = clockTime(secondsOf(moment.time));
  return {
    Icon: Pencil,
    title: run.length > 1 ? t("timeline.times", { what, count: run.length }) : what,
    facts: [agent && who, from !== to && t("timeline.span", { from, to }), names],
  };
}

interface Props {
  row: Row;
  topDay: string;
  now: number;
  isUnfolded: boolean;
  onFold: () => void;
}

export function PointRow({ row, topDay, now, isUnfolded, onFold }: Props) {
  const { pinned, branch, worktree } = row.moment;
  const { Icon, title, facts, isAlarming } = describe(row);
  const time = secondsOf(row.moment.time);
  const day = dayName(time, now);
  return (
    <div className={styles.point} data-alarming={isAlarming} data-inside={row.isInside}>
      {pinned && !isAlarming ? <Pin /> : <Icon />}
      <span className="row">
        <span className="clip">{title}</span>
        {canUnfold(row) && (
          <IconButton tabIndex={-1} label={t(isUnfolded ? "timeline.fold" : "timeline.unfold")} onClick={onFold}>
            {isUnfolded ? <ChevronDown size={14} /> : <ChevronRight size={14} />}
          </IconButton>
        )}
      </span>
      <time className="muted small" title={fullDate(time)}>
        {day !== topDay && `${day} `}
        {exactTime(time)}
      </time>
      <span className="clip muted small">
        {[branch || worktree, ...facts, pinned && t("timeline.pinned")].filter(Boolean).join(" · ")}
      </span>
    </div>
  );
}
