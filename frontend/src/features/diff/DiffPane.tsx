import { FileDiff as FileDiffIcon } from "lucide-react";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { useStatus } from "../../api/changes";
import type { Comparison } from "../../api/types";
import { preview } from "../../commands/operate";
import { StoredDiff } from "../../components/StoredDiff";
import { Unloaded } from "../../components/Unloaded";
import { checkedLines, linesOf, setChecked, setLinesChecked, useChecks } from "../../state/checks";
import { useDiffOptions } from "../../state/diffOptions";
import { useLayout } from "../../state/layout";
import { useFileOf } from "../../state/selection";
import { useShown } from "../../state/shown";
import { useStoredDiff } from "../../state/storedDiff";
import { Button } from "../../ui/Button";
import type { Picking } from "../../ui/diff/useCursor";
import { Notice, Placeholder } from "../../ui/Feedback";
import { LineCounts, PathTitle } from "../../ui/File";
import { Choice } from "../../ui/Form";
import { Pane } from "../../ui/Pane";
import { DiffButtons, useExplain } from "./DiffButtons";
import styles from "./DiffPane.module.css";
import { FileScroll } from "./FileScroll";

export function DiffPane() {
  const { comparison, files, isLoading } = useFileOf(useShown());
  const { t } = useTranslation();
  if (comparison) {
    const { file, from, to } = comparison;
    if (to && files.length > 1) return <Scrolled key={`${from} ${to}`} comparison={comparison} files={files} />;
    // An uncommitted change is the same one on a new commit.
    const key = to ? `${from} ${to} ${file.path}` : file.path;
    return <Compared key={key} comparison={comparison} />;
  }
  return (
    <Pane label={t("diff.title")} header={<h2>{t("diff.title")}</h2>}>
      {isLoading ? (
        <Unloaded />
      ) : (
        <Placeholder icon={<FileDiffIcon />} title={t("diff.none.title")}>
          <p>{t("diff.none.text")}</p>
        </Placeholder>
      )}
    </Pane>
  );
}

function Scrolled({ comparison, files }: { comparison: Comparison; files: Comparison["file"][] }) {
  const { t } = useTranslation();
  const header = (
    <>
      <PathTitle path={comparison.file.path} />
      <span className="muted small">
        {t("diff.fileOf", {
          place: files.findIndex(({ path }) => path === comparison.file.path) + 1,
          total: files.length,
        })}
      </span>
      <DiffButtons comparison={comparison} />
    </>
  );
  return (
    <Pane label={t("diff.title")} header={header} data-focus="diff">
      <SpaceNotice text={t("diff.spaceHidden")} />
      <FileScroll current={comparison} files={files} />
    </Pane>
  );
}

function Compared({ comparison }: { comparison: Comparison }) {
  const { t } = useTranslation();
  const { file, to } = comparison;
  const { path } = file;
  const checks = useChecks();
  const finding = useLayout((layout) => layout.finding);
  const explain = useExplain(comparison);
  const change = useStatus().data?.changes.find((changed) => !to && changed.path === path);
  const [wantsStaged, setWantsStaged] = useState(false);
  const staged = Boolean(change?.staged) && (checks.staged || wantsStaged);
  const stored = useStoredDiff(comparison, { staged });
  const diff = stored.query.data?.diff;

  // Line numbers mean nothing in another version, and checking the whole file would commit what was left out.
  const [wasUnchecked, setWasUnchecked] = useState(false);
  const pickedFrom = to ? undefined : checks.lines.get(path)?.versions;
  const isOutdated = Boolean(pickedFrom && diff?.versions && !stored.query.isFetching && pickedFrom !== diff.versions);
  useEffect(() => {
    if (isOutdated) setChecked([path], false);
    if (isOutdated || pickedFrom) setWasUnchecked(isOutdated);
  }, [isOutdated, pickedFrom, path]);

  const picking: Picking | undefined =
    diff?.versions && !to && !checks.staged
      ? {
          isChecked: checkedLines(checks, path),
          setChecked: (lines, checked) => setLinesChecked(path, diff, lines, checked),
          discard: (lines) => preview({ action: "discard", lines: [linesOf(path, diff, lines)] }),
        }
      : undefined;

  const header = (
    <>
      <PathTitle path={path} />
      {change?.staged && change.unstaged && !checks.staged && (
        <div className={styles.option}>
          <Choice checked={wantsStaged} onChange={setWantsStaged}>
            {t("diff.onlyStaged")}
          </Choice>
        </div>
      )}
      {diff && <LineCounts {...diff} />}
      <DiffButtons comparison={comparison} />
    </>
  );
  return (
    <Pane label={t("diff.title")} header={header} data-focus="diff">
      <SpaceNotice text={t(to ? "diff.spaceHidden" : "diff.spaceHiddenNoLines")} />
      {wasUnchecked && <Notice tone="warning">{t("diff.linesUnchecked")}</Notice>}
      <StoredDiff stored={stored} picking={picking} finding={finding} menu={explain} />
    </Pane>
  );
}

function SpaceNotice({ text }: { text: string }) {
  const { t } = useTranslation();
  if (!useDiffOptions((options) => options.ignoreSpace)) return null;
  const showSpace = <Button onClick={() => useDiffOptions.setState({ ignoreSpace: false })}>{t("common.show")}</Button>;
  return (
    <Notice tone="info" action={showSpace}>
      {text}
    </Notice>
  );
}
