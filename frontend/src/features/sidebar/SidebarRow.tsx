import { Archive, Cloud, Folder, FolderOpen, GitBranch, Layers, Plus, Tag } from "lucide-react";
import type { MouseEvent } from "react";
import { useTranslation } from "react-i18next";
import { fullName } from "../../api/refs";
import { CommandButton, CommandIconButton } from "../../components/CommandButton";
import { shortAge } from "../../locales/time";
import { Badge } from "../../ui/Feedback";
import { Fold } from "../../ui/Fold";
import { isPlainClick } from "../../ui/List";
import { useNow } from "../../ui/useNow";
import { activate } from "./actions";
import { BranchPull, ForgeRow, PullRow } from "./PullRows";
import type { RefRow, Row } from "./rows";
import styles from "./Sidebar.module.css";
import { WorktreeRow } from "./WorktreeRow";

interface Props {
  row: Row;
  /** The current one. */
  branch: string;
  mergedCount: number;
}

/** A tall stack would otherwise leave its names no room. */
const deepest = 5;

export function SidebarRow({ row, branch, mergedCount }: Props) {
  function onClick(event: MouseEvent) {
    const isOnButton = event.target instanceof Element && event.target.closest("button");
    if (isOnButton || !isPlainClick(event)) return;
    void activate(row, branch, event.detail === 2 ? "enter" : "glance");
  }

  function renderContent() {
    switch (row.kind) {
      case "section":
        return <Heading row={row} mergedCount={mergedCount} />;
      case "folder":
        return (
          <>
            {row.isOpen ? <FolderOpen /> : <Folder />}
            <bdi className="fill">{row.name}</bdi>
            <span className="muted small">{row.count}</span>
          </>
        );
      case "ref":
        return <Ref row={row} isCurrent={row.ref.kind === "branch" && row.ref.name === branch} />;
      case "worktree":
        return <WorktreeRow worktree={row.worktree} />;
      case "pull":
        return <PullRow pull={row.pull} />;
      case "forge":
        return <ForgeRow />;
      case "stash":
        return (
          <>
            <Archive />
            <span className="fill">{row.stash.message}</span>
          </>
        );
    }
  }

  const depth = "depth" in row ? Math.min(row.depth, deepest) : 0;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions lint/a11y/useKeyWithClickEvents: the list handles the keyboard
    <span className={styles.row} data-kind={row.kind} style={{ paddingLeft: 12 + 14 * depth }} onClick={onClick}>
      {renderContent()}
    </span>
  );
}

function Heading({ row, mergedCount }: { row: Extract<Row, { kind: "section" }>; mergedCount: number }) {
  const { t } = useTranslation();
  const { section, count, isOpen } = row;
  const name = t(`sidebar.sections.${section}`);
  return (
    <>
      <Fold isOpen={isOpen} size={12} />
      <h2 className="fill">{name}</h2>
      {section === "branches" && mergedCount > 0 && (
        <CommandButton command="branch.cleanUp" look="quiet" className={styles.cleanUp}>
          {t("sidebar.cleanUp", { count: mergedCount })}
        </CommandButton>
      )}
      {section === "branches" && (
        <CommandIconButton command="branch.new" label={t("sidebar.addBranch")} tabIndex={-1}>
          <Plus size={14} />
        </CommandIconButton>
      )}
      {section === "worktrees" && (
        <CommandIconButton command="worktree.new" label={t("sidebar.addWorktree")} tabIndex={-1}>
          <Plus size={14} />
        </CommandIconButton>
      )}
      {section === "pulls" && (
        <CommandIconButton command="pull.open" label={t("sidebar.addPull")} tabIndex={-1}>
          <Plus size={14} />
        </CommandIconButton>
      )}
      {!["branches", "worktrees", "pulls"].includes(section) && <span className="muted small">{count}</span>}
    </>
  );
}

const icons = { branch: GitBranch, remote: Cloud, tag: Tag };

/** A branch with no commit for this long is stale. */
const staleSeconds = 90 * 24 * 60 * 60;

function Ref({ row, isCurrent }: { row: RefRow; isCurrent: boolean }) {
  const { t } = useTranslation();
  const now = useNow();
  const { ref, name, isTrunk, isMerged, needsRestack, startsStack } = row;
  const { ahead = 0, behind = 0, time = now } = ref;
  const Icon = startsStack ? Layers : icons[ref.kind];

  function renderMark() {
    if (isMerged) return <Badge tone="info">{t("worktrees.merged")}</Badge>;
    if (needsRestack) return <Badge tone="warning">{t("sidebar.restack")}</Badge>;
    if (ref.upstreamGone) return <Badge tone="warning">{t("sidebar.gone")}</Badge>;
    if (ref.kind !== "branch" || isTrunk || now - time < staleSeconds) return null;
    return (
      <span className="muted small" title={t("sidebar.lastCommit", { age: shortAge(time, now) })}>
        {t("sidebar.stale")}
      </span>
    );
  }

  return (
    <>
      <Icon />
      <bdi
        className={`fill ${isCurrent ? "strong" : ""} ${isMerged && !isCurrent ? "muted" : ""}`}
        aria-current={isCurrent}
      >
        {name}
      </bdi>
      {ahead + behind > 0 && (
        <span className={`muted small ${styles.counts}`}>
          {ahead > 0 && `↑${ahead}`} {behind > 0 && `↓${behind}`}
        </span>
      )}
      {renderMark()}
      {ref.kind === "branch" && <BranchPull branch={fullName(ref)} />}
    </>
  );
}
