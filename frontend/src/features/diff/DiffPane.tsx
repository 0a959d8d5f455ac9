import { Columns2, Ellipsis, FileDiff as FileDiffIcon } from "lucide-react";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { useStatus } from "../../api/changes";
import type { Comparison } from "../../api/types";
import { explainDiff } from "../../commands/assistant";
import { diffCommands } from "../../commands/diff";
import { fileMenu } from "../../commands/files";
import { preview } from "../../commands/operate";
import { CommandIconButton } from "../../components/CommandButton";
import { StoredDiff } from "../../components/StoredDiff";
import { Unloaded } from "../../components/Unloaded";
import { checkedLines, linesOf, setChecked, setLinesChecked, useChecks } from "../../state/checks";
import { chooseEncoding, useDiffOptions } from "../../state/diffOptions";
import { useLayout } from "../../state/layout";
import { useFileOf } from "../../state/selection";
import { useShown } from "../../state/shown";
import { useStoredDiff } from "../../state/storedDiff";
import { Button, IconButton } from "../../ui/Button";
import type { Picking } from "../../ui/diff/useCursor";
import { encodingItems } from "../../ui/encodings";
import { Notice, Placeholder } from "../../ui/Feedback";
import { LineCounts, PathTitle } from "../../ui/File";
import { Choice } from "../../ui/Form";
import { DropdownMenu } from "../../ui/Menu";
import { Pane } from "../../ui/Pane";
import styles from "./DiffPane.module.css";

export function DiffPane() {
  const { comparison, isLoading } = useFileOf(useShown());
  const { t } = useTranslation();
  if (comparison) {
    const { file, from, to } = comparison;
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

function Compared({ comparison }: { comparison: Comparison }) {
  const { t } = useTranslation();
  const { file, to } = comparison;
  const { path } = file;
  const checks = useChecks();
  const display = useDiffOptions();
  const { sideBySide, ignoreSpace } = display;
  const finding = useLayout((layout) => layout.finding);
  const isOfTwoCommits = useShown((selection) => Boolean(selection.base));
  const change = useStatus().data?.changes.find((changed) => !to && changed.path === path);
  const [wantsStaged, setWantsStaged] = useState(false);
  const staged = Boolean(change?.staged) && (checks.staged || wantsStaged);
  const stored = useStoredDiff(comparison, staged);
  const diff = stored.query.data?.diff;

  // Line numbers mean nothing in another version, and checking the whole file would commit what was left out.
  const [wasUnchecked, setWasUnchecked] = useState(false);
  const pickedFrom = checks.lines.get(path)?.versions;
  const isOutdated = Boolean(pickedFrom && diff?.versions && !stored.query.isFetching && pickedFrom !== diff.versions);
  useEffect(() => {
    if (isOutdated) setChecked([path], false);
    if (isOutdated || pickedFrom) setWasUnchecked(isOutdated);
  }, [isOutdated, pickedFrom, path]);

  const picking: Picking | undefined =
    diff?.versions && !checks.staged
      ? {
          isChecked: checkedLines(checks, path),
          setChecked: (lines, checked) => setLinesChecked(path, diff, lines, checked),
          discard: (lines) => preview({ action: "discard", lines: [linesOf(path, diff, lines)] }),
        }
      : undefined;
  const explain = isOfTwoCommits ? [] : [explainDiff([path], to)];
  const encodings = {
    id: "diff.encoding",
    label: t("diff.encoding"),
    menu: [encodingItems((name) => chooseEncoding(path, name), "UTF-16LE", "UTF-16BE")],
  };
  const menu = [[...diffCommands(display), encodings], explain, ...fileMenu([path], to || undefined)];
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
      <CommandIconButton command="diff.sideBySide" label={t("diff.options.sideBySide.on")} aria-pressed={sideBySide}>
        <Columns2 />
      </CommandIconButton>
      <DropdownMenu groups={menu}>
        <IconButton label={t("diff.more")}>
          <Ellipsis />
        </IconButton>
      </DropdownMenu>
    </>
  );
  const showSpace = <Button onClick={() => useDiffOptions.setState({ ignoreSpace: false })}>{t("common.show")}</Button>;
  return (
    <Pane label={t("diff.title")} header={header} data-focus="diff">
      {ignoreSpace && (
        <Notice tone="info" action={showSpace}>
          {t(to ? "diff.spaceHidden" : "diff.spaceHiddenNoLines")}
        </Notice>
      )}
      {wasUnchecked && <Notice tone="warning">{t("diff.linesUnchecked")}</Notice>}
      <StoredDiff stored={stored} picking={picking} finding={finding} menu={explain} />
    </Pane>
  );
}
