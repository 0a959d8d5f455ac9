import type { KeyboardEvent, ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useLineCounts } from "../../api/changes";
import type { Change } from "../../api/types";
import { checkCommand, discardCommand, selectedChangesMenu } from "../../commands/changes";
import { runOrRefuse } from "../../commands/run";
import type { Checks } from "../../state/checks";
import { checkOf, isCheckable, setChecked, useChecks } from "../../state/checks";
import { focusOn } from "../../state/layout";
import { splitMoves } from "../../state/moves";
import { selectChanges, useSelectedFile, useSelection } from "../../state/selection";
import { FileLabel, isMoved, LineCounts } from "../../ui/File";
import { Checkbox } from "../../ui/Form";
import { keysOf } from "../../ui/keys";
import { List } from "../../ui/List";
import { only } from "../../ui/listSelection";
import { useListSelection } from "../../ui/useListSelection";
import styles from "./CommitForm.module.css";

function boxOf(change: Change, checks: Checks) {
  if (!checks.staged) return isCheckable(change) && checkOf(checks, change.path);
  if (!change.staged) return false;
  return change.unstaged ? "mixed" : true;
}

/** `empty` stands in for a list with no rows. The selection must see that too, to drop what has gone. */
export function ChangeList({ changes, empty }: { changes: Change[]; empty: ReactNode }) {
  const { t } = useTranslation();
  const checks = useChecks();
  const lineCounts = useLineCounts();
  const { commit, files, revealed } = useSelection();
  const shown = useSelectedFile().comparison?.file.path;
  const value = commit || shown === undefined ? undefined : (files ?? only(shown));
  const selection = useListSelection(changes, {
    keyOf: (change) => change.path,
    held: { value, onChange: selectChanges },
  });
  if (changes.length === 0) return empty;
  const selected = splitMoves(selection.items);

  function onKey(event: KeyboardEvent) {
    if (!["Delete", "Mod+Backspace"].includes(keysOf(event))) return false;
    runOrRefuse(discardCommand("selected", selected));
    return true;
  }

  function renderRow(index: number) {
    const change = changes[index];
    if (!change) return null;
    const isSelected = selection.isSelected(index);
    const staging = change.staged && t(change.unstaged ? "changes.partlyStaged" : "changes.staged");
    const lines = !isMoved(change) && lineCounts.get(change.path);
    const note = change.collidesWith ? t("changes.collides") : staging;

    function check(on: boolean) {
      const ticked = isSelected ? selected : splitMoves(changes.slice(index, index + 1));
      const paths = ticked.filter(isCheckable).map(({ path }) => path);
      setChecked(paths, on);
    }

    return (
      <>
        <Checkbox
          tabIndex={-1}
          aria-label={change.path}
          disabled={!isCheckable(change) || checks.staged}
          checked={boxOf(change, checks)}
          onMouseDown={(event) => isSelected && event.stopPropagation()}
          onChange={check}
        />
        <FileLabel file={change}>
          {note && <span className={styles.staged}>{note}</span>}
          {lines && <LineCounts {...lines} />}
        </FileLabel>
      </>
    );
  }

  return (
    <List
      label={t("changes.files")}
      count={changes.length}
      selection={selection}
      reveal={revealed}
      menu={selectedChangesMenu(selection.items, checks)}
      onToggle={() => runOrRefuse(checkCommand(selected, checks))}
      onActivate={() => focusOn("diff")}
      onKey={onKey}
      renderRow={renderRow}
    />
  );
}
