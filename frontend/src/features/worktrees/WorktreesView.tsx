import { FolderGit2, Plus } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Panel } from "react-resizable-panels";
import { useSurvey } from "../../api/refs";
import type { WorktreeState } from "../../api/types";
import { openWorktree } from "../../commands/refs";
import { runOrRefuse } from "../../commands/run";
import { CommandButton } from "../../components/CommandButton";
import { Split } from "../../components/Split";
import { Unloaded } from "../../components/Unloaded";
import { shortAge } from "../../locales/time";
import { Badge, Placeholder } from "../../ui/Feedback";
import { splitPath } from "../../ui/File";
import { List } from "../../ui/List";
import { Divider, keepsItsSize, Pane } from "../../ui/Pane";
import { useListSelection } from "../../ui/useListSelection";
import { useNow } from "../../ui/useNow";
import { nameOf } from "./names";
import { Review } from "./Review";
import styles from "./Worktrees.module.css";

const worktreeHeight = 56;

export function WorktreesView() {
  const { t } = useTranslation();
  const query = useSurvey();
  const all = query.data?.worktrees ?? [];
  const main = query.data?.mainBranch ?? "";
  const selection = useListSelection(all, {
    keyOf: ({ path }) => path,
    fallback: all.find(({ branch }) => branch !== main) ?? all[0],
  });
  const selected = selection.current;

  function open({ path, missing }: WorktreeState) {
    const whyDisabled = (selection.hasSeveral && t("why.severalWorktrees")) || (missing && t("why.missingFolder"));
    runOrRefuse({ whyDisabled, run: () => openWorktree(path) });
  }

  const header = (
    <>
      <h2 className="fill">{t("worktrees.title")}</h2>
      <CommandButton command="worktree.new" look="quiet">
        <Plus />
        {t("branches.newWorktree")}
      </CommandButton>
    </>
  );
  return (
    <Split panels={["worktrees", "review"]}>
      <Panel id="worktrees" defaultSize={360} minSize={220} {...keepsItsSize}>
        <Pane label={t("worktrees.title")} header={header} shaded data-focus="worktrees">
          {selected ? (
            <List
              label={t("worktrees.title")}
              count={all.length}
              height={worktreeHeight}
              selection={selection}
              onActivate={() => open(selected)}
              renderRow={(index) => all[index] && <WorktreeRow worktree={all[index]} main={main} />}
            />
          ) : (
            <Unloaded query={query} />
          )}
          {all.length === 1 && <p className={`muted small ${styles.footer}`}>{t("worktrees.alone")}</p>}
        </Pane>
      </Panel>
      <Divider />
      <Panel id="review" minSize={380} className="stack">
        {selection.hasSeveral ? (
          <Placeholder>{t("worktrees.several")}</Placeholder>
        ) : (
          selected && <Review key={selected.path} worktree={selected} all={all} main={main} />
        )}
      </Panel>
    </Split>
  );
}

function WorktreeRow({ worktree, main }: { worktree: WorktreeState; main: string }) {
  const { t } = useTranslation();
  const now = useNow();
  const { path, ahead, behind, uncommitted, missing, locked, merged, current, conflicts, active } = worktree;
  const facts = [
    splitPath(path).name,
    !missing && (uncommitted > 0 ? t("worktrees.uncommitted", { count: uncommitted }) : t("worktrees.clean")),
    locked && t("worktrees.locked"),
    current && t("worktrees.current"),
  ];
  return (
    <div className={styles.worktree}>
      <FolderGit2 />
      <span className="row">
        <span className="clip strong">{nameOf(worktree)}</span>
        {missing && <Badge tone="error">{t("branches.missing")}</Badge>}
        {conflicts.length > 0 && <Badge tone="warning">{t("worktrees.willConflict")}</Badge>}
        {merged && uncommitted === 0 && <Badge tone="good">{t("worktrees.merged")}</Badge>}
      </span>
      <span className="muted small" title={t("worktrees.against", { ahead, behind, branch: nameOf({ branch: main }) })}>
        {ahead > 0 && `↑${ahead} `}
        {behind > 0 && `↓${behind}`}
      </span>
      <span className="clip muted small" title={path}>
        {facts.filter(Boolean).join(" · ")}
      </span>
      <span className="muted small">{active > 0 && shortAge(active, now)}</span>
    </div>
  );
}
