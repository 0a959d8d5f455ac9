import { CircleCheck, GitBranch } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Group, Panel } from "react-resizable-panels";
import { faultOf } from "../../api/fault";
import { type Previewed, usePreview, usePreviewDiff } from "../../api/plans";
import type { FileChange, Moment, Preview } from "../../api/types";
import { preview as openPreview } from "../../commands/operate";
import { purgeCommand } from "../../commands/timeline";
import { LoadedDiff } from "../../components/LoadedDiff";
import { Unloaded } from "../../components/Unloaded";
import { say } from "../../locales/i18n";
import { exactTime, secondsOf } from "../../locales/time";
import { Button } from "../../ui/Button";
import { Placeholder } from "../../ui/Feedback";
import { FileLabel, PathTitle } from "../../ui/File";
import { Checkbox } from "../../ui/Form";
import { List } from "../../ui/List";
import { Divider, keepsItsSize, Pane } from "../../ui/Pane";
import { useListSelection } from "../../ui/useListSelection";
import { RestoreButton, UndoButton, useRestoreLabel } from "./PointActions";
import styles from "./Timeline.module.css";

/** What restoring a point would change, and the ways to do it. */
export function RestoreTab({ moment, worktree }: { moment: Moment; worktree?: string }) {
  const { t } = useTranslation();
  const isLoss = Boolean(moment.loss);
  const shown = { action: isLoss ? "recover" : "restore", target: moment.id } as const;
  const query = usePreview(shown, worktree);
  const [unchecked, setUnchecked] = useState<ReadonlySet<string>>(new Set());
  const preview = query.isError ? undefined : query.data;
  const files = preview?.files ?? [];
  const selection = useListSelection(files, { keyOf: ({ path }) => path, fallback: files[0] });
  const file = selection.current;
  const selectedPaths = selection.items.map(({ path }) => path);
  const paths = files.map(({ path }) => path);
  const checked = paths.filter((path) => !unchecked.has(path));
  const isWhole = checked.length === files.length;
  const time = exactTime(secondsOf(moment.time));

  const restoreLabel = useRestoreLabel(moment);

  function check(chosen: string[], on: boolean) {
    const next = new Set(unchecked);
    for (const path of chosen) {
      if (on) next.delete(path);
      else next.add(path);
    }
    setUnchecked(next);
  }

  function toggleSelected() {
    const isAnyUnchecked = selectedPaths.some((path) => unchecked.has(path));
    check(selectedPaths, isAnyUnchecked);
  }

  function mainLabel() {
    if (!isWhole) return t("timeline.restoreFiles", { count: checked.length });
    return isLoss ? t("loss.bringBack") : restoreLabel;
  }

  const header = (
    <>
      <Checkbox
        aria-label={t("changes.checkAll")}
        disabled={files.length === 0}
        checked={checked.length > 0 && (isWhole || "mixed")}
        onChange={(on) => check(paths, on)}
      />
      <h2 className="fill">{t("timeline.comesBack")}</h2>
    </>
  );

  function renderRow(index: number) {
    const row = files[index];
    if (!row) return null;
    const isSelected = selection.isSelected(index);
    return (
      <>
        <Checkbox
          tabIndex={-1}
          aria-label={row.path}
          checked={!unchecked.has(row.path)}
          onMouseDown={(event) => isSelected && event.stopPropagation()}
          onChange={(on) => check(isSelected ? selectedPaths : [row.path], on)}
        />
        <FileLabel file={row} />
      </>
    );
  }

  function renderFiles() {
    const isSame = query.error && faultOf(query.error).code === "nothing_to_do";
    if (isSame)
      return <Placeholder icon={<CircleCheck />}>{t(isLoss ? "timeline.isBack" : "timeline.same")}</Placeholder>;
    if (!preview) return <Unloaded query={query} />;
    return (
      <>
        {isWhole && <RefChanges preview={preview} />}
        <List
          label={t("approval.changedFiles")}
          count={files.length}
          selection={selection}
          onToggle={toggleSelected}
          menu={[[purgeCommand(selectedPaths)]]}
          renderRow={renderRow}
        />
      </>
    );
  }

  return (
    <Group>
      <Panel id="returning" defaultSize={290} minSize={200} {...keepsItsSize}>
        <Pane label={t("timeline.comesBack")} header={header}>
          {renderFiles()}
          <div className={`stack ${styles.footer}`}>
            <Button
              look="primary"
              disabled={!preview}
              whyDisabled={!isWhole && checked.length === 0 && t("why.nothingChecked")}
              onClick={() => openPreview(isWhole ? shown : { ...shown, paths: checked }, worktree)}
            >
              {mainLabel()}
            </Button>
            {isLoss && <RestoreButton moment={moment} worktree={worktree} />}
            <UndoButton moment={moment} worktree={worktree} />
            <p className="muted small">{t(isLoss ? "loss.keepsLater" : "timeline.savedFirst")}</p>
          </div>
        </Pane>
      </Panel>
      <Divider />
      <Panel id="difference" minSize={100}>
        {preview && file && (
          <Difference
            key={file.path}
            of={{ origin: "user", request: shown, preview, worktree }}
            file={file}
            time={time}
          />
        )}
      </Panel>
    </Group>
  );
}

function RefChanges({ preview }: { preview: Preview }) {
  const { t } = useTranslation();
  const facts = [
    preview.added > 0 && t("timeline.commitsReturn", { count: preview.added }),
    preview.dropped > 0 && t("plan.dropped", { count: preview.dropped }),
    preview.added + preview.dropped === 0 && preview.head !== preview.target && t("timeline.switches"),
    ...preview.notes.filter(({ text }) => !text.key.startsWith("note.dropped")).map(({ text }) => say(text)),
  ].filter((fact) => fact !== false);
  return (
    <ul className={`muted small ${styles.facts}`}>
      {facts.map((fact) => (
        <li key={fact}>
          <GitBranch />
          {fact}
        </li>
      ))}
    </ul>
  );
}

function Difference({ of, file, time }: { of: Previewed; file: FileChange; time: string }) {
  const { t } = useTranslation();
  const header = (
    <>
      <PathTitle path={file.path} />
      <span className="muted small">{t("timeline.direction", { time })}</span>
    </>
  );
  return (
    <Pane label={t("diff.title")} header={header}>
      <LoadedDiff file={file} query={usePreviewDiff(of, file)} />
    </Pane>
  );
}
