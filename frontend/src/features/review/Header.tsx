import { ChevronDown, Ellipsis, GitMerge, RefreshCw, Send, TriangleAlert } from "lucide-react";
import { useTranslation } from "react-i18next";
import { shortName } from "../../api/refs";
import { useAgents, useStandings } from "../../api/review";
import { usePoints } from "../../api/timeline";
import type { Review, Standing } from "../../api/types";
import { diffCommands } from "../../commands/diff";
import { preview } from "../../commands/operate";
import { askForBase } from "../../commands/review";
import { useCommand } from "../../commands/useCommand";
import { enteringMenu, removeCommand } from "../../commands/worktrees";
import { CommandButton } from "../../components/CommandButton";
import { useDiffOptions } from "../../state/diffOptions";
import { lookAt, type Subject, startReview, useReviewing } from "../../state/reviewing";
import { Button, IconButton } from "../../ui/Button";
import { Badge } from "../../ui/Feedback";
import { LineCounts, splitPath, totalLines } from "../../ui/File";
import { DropdownMenu } from "../../ui/Menu";
import styles from "./Review.module.css";

interface Props {
  review: Review;
  subject: Subject;
  standing?: Standing;
  /** In how many files the page is behind. */
  held: number;
}

/** A worktree goes by its branch, or with none, by its folder. */
const nameOf = (branch: string, path = "") => shortName(branch) || splitPath(path).name;

export function Header({ review, subject, standing, held }: Props) {
  const { t } = useTranslation();
  const send = useCommand("review.send");
  const showHeld = () => useReviewing.setState({ pinned: undefined });
  return (
    <header className={styles.header}>
      <div className="fill">
        <div className="row">
          <Name review={review} />
          <Against review={review} subject={subject} />
          {standing?.missing && <Badge tone="error">{t("branches.missing")}</Badge>}
          {standing && <Conflicts standing={standing} />}
        </div>
        <Facts review={review} />
      </div>
      {held > 0 && (
        <Button className={styles.held} onClick={showHeld}>
          <RefreshCw size={13} />
          {t("review.held", { count: held })}
        </Button>
      )}
      {standing?.missing && <BringBack id={standing.id} />}
      <Compare review={review} />
      <CommandButton command="review.send" aria-label={send.label}>
        <Send size={14} />
        <span className={send.whyDisabled ? styles.optional : undefined}>{send.label}</span>
      </CommandButton>
      <CommandButton command="review.land" look="primary">
        <GitMerge size={14} />
        {t("review.land")}
      </CommandButton>
      <More review={review} />
    </header>
  );
}

/** The sidebar may be folded away, so the other worktrees are offered here too. */
function Name({ review }: { review: Review }) {
  const worktrees = (useStandings(true) ?? []).map(({ branch, path }) => ({
    id: `review.worktree.${path}`,
    label: nameOf(branch, path),
    run: () => startReview({ worktree: path }),
  }));
  return (
    <h2 className={styles.name}>
      <DropdownMenu groups={[worktrees, [useCommand("review.other")]]}>
        <Button look="quiet">
          <bdi className="clip">{review.name}</bdi>
        </Button>
      </DropdownMenu>
    </h2>
  );
}

function Against({ review, subject }: Pick<Props, "review" | "subject">) {
  const { t } = useTranslation();
  const other = useReviewing(({ angle }) => angle?.other);
  const rival = useStandings(true)?.find(({ path }) => path === other);
  const from = (base?: string) => {
    lookAt(undefined);
    startReview({ ...subject, base });
  };
  const bases = [
    { id: "review.base.usual", label: t("review.usualBase"), run: () => from(undefined) },
    {
      id: "review.base.head",
      label: t("review.onlyUncommitted"),
      whyDisabled: !review.worktree && t("why.noWorktree"),
      run: () => from("HEAD"),
    },
    { id: "review.base.other", label: `${t("review.baseTitle")}…`, run: () => askForBase(subject) },
  ];
  return (
    <DropdownMenu groups={[bases]}>
      <Button look="quiet" className={styles.against}>
        <span className="muted">{t(rival ? "review.comparedWith" : "review.against")}</span>{" "}
        <bdi className="clip">{rival ? nameOf(rival.branch, rival.path) : review.against}</bdi>
        <ChevronDown size={14} />
      </Button>
    </DropdownMenu>
  );
}

function Conflicts({ standing: { conflicts } }: { standing: Standing }) {
  const { t } = useTranslation();
  if (conflicts.length === 0) return null;
  const separator = t("common.listSeparator");
  const names = conflicts.map(({ branch, worktree }) => nameOf(branch, worktree)).join(separator);
  const paths = [...new Set(conflicts.flatMap((conflict) => conflict.paths))];
  return (
    <span className={styles.conflicts} title={paths.slice(0, 20).join("\n")}>
      <TriangleAlert size={12} />
      <span className="clip">{t("review.conflicts", { names, count: paths.length })}</span>
    </span>
  );
}

function Facts({ review: { commitCount, uncommitted, files } }: { review: Review }) {
  const { t } = useTranslation();
  const isWhole = useReviewing(({ angle }) => !angle);
  const changed = files.filter(({ unchanged }) => !unchanged);
  const work = [
    commitCount > 0 && t("count.commits", { count: commitCount }),
    uncommitted > 0 && t("review.uncommitted"),
  ];
  const facts = [...(isWhole ? work : []), t("count.files", { count: changed.length })];
  return (
    <p className="clip muted small">
      {facts.filter(Boolean).join(" · ")} <LineCounts {...totalLines(changed)} />
      {isWhole &&
        changed.length > 0 &&
        ` · ${t("review.viewedCount", { count: changed.filter(({ viewed }) => viewed).length })}`}
    </p>
  );
}

function Compare({ review }: { review: Review }) {
  const { t } = useTranslation();
  const others = (useStandings(true) ?? []).filter(({ path }) => path !== review.worktree?.path);
  const items = others.map(({ branch, path }) => ({
    id: `review.compare.${path}`,
    label: nameOf(branch, path),
    run: () => lookAt({ other: path }),
  }));
  return (
    <DropdownMenu groups={[items]}>
      <Button whyDisabled={others.length === 0 && t("why.noOtherWorktree")}>{t("review.compare")}</Button>
    </DropdownMenu>
  );
}

function More({ review: { worktree } }: { review: Review }) {
  const { t } = useTranslation();
  const agents = useAgents();
  const groups = [
    [useCommand("review.comment"), useCommand("review.otherFile"), useCommand("review.copyPrompt")],
    [useCommand("assistant.summarise_work"), useCommand("assistant.suggest_comments")],
    [useCommand("review.viewAll"), ...diffCommands(useDiffOptions()).filter(({ id }) => id !== "diff.find")],
    worktree ? enteringMenu(worktree, agents) : [],
    [...(worktree ? [removeCommand(worktree)] : []), useCommand("review.throwAway")],
  ];
  return (
    <DropdownMenu groups={groups}>
      <IconButton label={t("review.more")}>
        <Ellipsis />
      </IconButton>
    </DropdownMenu>
  );
}

function BringBack({ id }: { id: string }) {
  const { t } = useTranslation();
  const point = usePoints().data?.moments.find(({ worktree, problem }) => worktree === id && !problem);
  return (
    <Button
      whyDisabled={!point && t("worktrees.noPoint")}
      onClick={() => preview({ action: "restore", target: point?.id })}
    >
      {t("worktrees.restore")}
    </Button>
  );
}
