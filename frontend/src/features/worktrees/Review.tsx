import { CircleCheck } from "lucide-react";
import { useTranslation } from "react-i18next";
import { usePoints } from "../../api/timeline";
import type { WorktreeState } from "../../api/types";
import { copyPaths } from "../../commands/files";
import { preview } from "../../commands/operate";
import { openWorktree } from "../../commands/refs";
import { FaultNotice } from "../../components/FaultNotice";
import { ListAndDetail } from "../../components/ListAndDetail";
import { ComparisonDiff } from "../../components/StoredDiff";
import { Button } from "../../ui/Button";
import { Badge, Notice, Placeholder } from "../../ui/Feedback";
import { FileLabel, PathTitle } from "../../ui/File";
import { List } from "../../ui/List";
import { Pane } from "../../ui/Pane";
import { useListSelection } from "../../ui/useListSelection";
import { nameOf } from "./names";
import styles from "./Worktrees.module.css";

interface Props {
  worktree: WorktreeState;
  all: WorktreeState[];
  /** The main branch's full name. */
  main: string;
}

const namedPaths = 8;

/** All that a worktree has changed since it left the main branch, committed or not. */
export function Review({ worktree, all, main }: Props) {
  const { t } = useTranslation();
  const { files, conflicts, problem, missing } = worktree;
  const conflicting = new Set(conflicts.flatMap(({ paths }) => paths));
  const selection = useListSelection(files, {
    keyOf: ({ path }) => path,
    fallback: files.find(({ path }) => conflicting.has(path)) ?? files[0],
  });
  const file = selection.current;
  const listOf = (paths: string[]) =>
    [...paths.slice(0, namedPaths), ...(paths.length > namedPaths ? ["…"] : [])].join(t("common.listSeparator"));

  const renderRow = (index: number) =>
    files[index] && (
      <FileLabel file={files[index]}>
        {conflicting.has(files[index].path) && <Badge tone="warning">{t("names.fate.conflict")}</Badge>}
      </FileLabel>
    );
  const list = (
    <Pane
      label={t("worktrees.review")}
      header={<h2 className="clip">{t("worktrees.change", { branch: nameOf({ branch: main }) })}</h2>}
    >
      <div className={`stack ${styles.notices}`}>
        {problem && <FaultNotice fault={problem} />}
        {conflicts.map(({ branch, worktree: path, paths }) => (
          <Notice key={`${branch} ${path}`} tone="warning">
            {t("worktrees.conflictsWith", { name: nameOf({ branch, path }), paths: listOf(paths) })}
          </Notice>
        ))}
      </div>
      {file ? (
        <List
          label={t("approval.changedFiles")}
          count={files.length}
          selection={selection}
          menu={[[copyPaths(selection.items.map(({ path }) => path))]]}
          renderRow={renderRow}
        />
      ) : (
        <Placeholder icon={<CircleCheck />}>{t("worktrees.same")}</Placeholder>
      )}
      <Actions worktree={worktree} all={all} main={main} />
    </Pane>
  );
  const sides = missing ? { to: worktree.head.commit ?? "" } : { to: "", worktree: worktree.path };
  const detail = file && (
    <Pane label={t("diff.title")} header={<PathTitle path={file.path} />}>
      <ComparisonDiff key={file.path} file={file} from={worktree.base} {...sides} />
    </Pane>
  );
  return <ListAndDetail name="reviewed" listWidth={310} list={list} detail={detail} />;
}

function Actions({ worktree, all, main }: Props) {
  const { t } = useTranslation();
  const { path, branch, head, missing, current, ahead, uncommitted } = worktree;
  const whyOpen = current && t("why.openWorktree");
  // A merge needs a folder to happen in.
  const into = all.find((other) => other.branch === main && !other.missing) ?? all.find((other) => other.current);
  const merge = () => preview({ action: "merge", target: branch || head.commit }, into?.path);
  return (
    <div className={`stack ${styles.footer}`}>
      {missing && <BringBack id={worktree.id} />}
      {into && into !== worktree && branch !== main && (
        <Button look={missing ? undefined : "primary"} whyDisabled={ahead === 0 && t("why.notAhead")} onClick={merge}>
          <span className="clip">{t("worktrees.merge", { branch: nameOf(into) })}</span>
        </Button>
      )}
      {branch !== main && uncommitted > 0 && <p className="muted small">{t("worktrees.commitsOnly")}</p>}
      <div className="row">
        <Button whyDisabled={whyOpen || (missing && t("why.missingFolder"))} onClick={() => openWorktree(path)}>
          {t("worktrees.open")}
        </Button>
        <Button
          whyDisabled={(worktree.main && t("why.mainWorktree")) || whyOpen}
          onClick={() => preview({ action: "worktree_remove", path })}
        >
          {t("worktrees.remove")}
        </Button>
      </div>
    </div>
  );
}

function BringBack({ id }: { id: string }) {
  const { t } = useTranslation();
  const moments = usePoints().data?.moments;
  const point = moments?.find(({ worktree, problem }) => worktree === id && !problem);
  if (!point) return moments && <p className="muted small">{t("worktrees.noPoint")}</p>;
  return (
    <Button look="primary" onClick={() => preview({ action: "restore", target: point.id })}>
      {t("worktrees.restore")}
    </Button>
  );
}
