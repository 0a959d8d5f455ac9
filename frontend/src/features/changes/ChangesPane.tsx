import { Archive, CircleCheck, Ellipsis, ListFilter } from "lucide-react";
import { type KeyboardEvent, useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import { useStatus } from "../../api/changes";
import { useStashes } from "../../api/refs";
import type { Change } from "../../api/types";
import { changeItems, selectionMenu } from "../../commands/changes";
import { preview } from "../../commands/operate";
import { Unloaded } from "../../components/Unloaded";
import { checkOf, isCheckable, setChecked, useChecks, useChosen } from "../../state/checks";
import { focusOn, show, useLayout } from "../../state/layout";
import { select, useSelectedFile, useSelection } from "../../state/selection";
import { Button, IconButton } from "../../ui/Button";
import { Placeholder } from "../../ui/Feedback";
import { FileLabel } from "../../ui/File";
import { Checkbox } from "../../ui/Form";
import { keysOf } from "../../ui/keys";
import { type Gesture, List } from "../../ui/List";
import { DropdownMenu } from "../../ui/Menu";
import { Pane } from "../../ui/Pane";
import { SearchField } from "../../ui/SearchField";
import { CommitForm } from "./CommitForm";
import styles from "./CommitForm.module.css";
import { Paused } from "./Paused";

const pathsOf = (changes: Change[]) => changes.filter(isCheckable).map((change) => change.path);

export function ChangesPane() {
  const { t } = useTranslation();
  const query = useStatus();
  const status = query.isError ? undefined : query.data;
  const checks = useChecks();
  const chosen = useChosen().changes;
  const stashes = useStashes().data?.length;
  const filtering = useLayout((layout) => layout.filtering);
  const [filter, setFilter] = useState("");
  const wanted = filtering ? filter.trim().toLowerCase() : "";
  const all = status?.changes;
  const changes = useMemo(
    () => all?.filter((change) => change.path.toLowerCase().includes(wanted)) ?? [],
    [all, wanted],
  );
  const listed = useMemo(() => pathsOf(changes), [changes]);
  const states = new Set(listed.map((path) => checkOf(checks, path)));
  const checkedWhole = chosen.filter((change) => !checks.lines.has(change.path));

  const header = (
    <>
      <Checkbox
        aria-label={t("changes.checkAll")}
        disabled={listed.length === 0 || checks.staged}
        checked={states.size > 1 || states.has("mixed") ? "mixed" : states.has(true)}
        onChange={(on) => setChecked(listed, on)}
      />
      <h2 className="fill">
        {t("changes.title")} <span className="muted">{all?.length || ""}</span>
      </h2>
      <IconButton
        label={t("changes.filter")}
        aria-pressed={filtering}
        onClick={() => focusOn("filter", { filtering: !filtering })}
      >
        <ListFilter />
      </IconButton>
      <Button
        look="quiet"
        className={`muted ${styles.tight}`}
        aria-label={t("stashes.title")}
        title={t("stashes.title")}
        onClick={() => show({ dialog: "stashes" })}
      >
        <Archive />
        {stashes || null}
      </Button>
      <DropdownMenu groups={[changeItems("checked", checkedWhole), changeItems("all", all?.filter(isCheckable) ?? [])]}>
        <IconButton label={t("changes.more")}>
          <Ellipsis />
        </IconButton>
      </DropdownMenu>
    </>
  );
  return (
    <Pane label={t("changes.title")} header={header} shaded data-focus="changes">
      {filtering && (
        <SearchField
          name="filter"
          label={t("changes.filter")}
          value={filter}
          onChange={setFilter}
          onClose={() => show({ filtering: false })}
        />
      )}
      {!status ? (
        <Unloaded query={query} />
      ) : changes.length > 0 ? (
        <ChangeList changes={changes} />
      ) : status.changes.length > 0 ? (
        <Placeholder>{t("common.noMatch")}</Placeholder>
      ) : (
        <Placeholder icon={<CircleCheck />} title={t("changes.none.title")}>
          <p>{t("changes.none.text")}</p>
        </Placeholder>
      )}
      {status?.operation && <Paused status={status} />}
      <CommitForm status={status} />
    </Pane>
  );
}

function ChangeList({ changes }: { changes: Change[] }) {
  const { t } = useTranslation();
  const checks = useChecks();
  const { revealed } = useSelection();
  const { comparison } = useSelectedFile();
  const current = comparison?.to ? undefined : comparison?.file.path;
  const currentIndex = changes.findIndex((change) => change.path === current);
  const [several, setSeveral] = useState({ anchor: -1, paths: new Set<string>() });
  const paths = current !== undefined && several.paths.has(current) ? several.paths : new Set([current]);
  const selected = changes.filter((change) => paths.has(change.path));

  function onSelect(index: number, how: Gesture) {
    const path = changes[index]?.path ?? "";
    const anchor = how !== "extend" ? index : paths.size > 1 ? several.anchor : Math.max(currentIndex, 0);
    let next = changes.slice(Math.min(anchor, index), Math.max(anchor, index) + 1);
    if (how === "menu" && paths.has(path)) next = selected;
    if (how === "toggle") next = changes.filter((change) => paths.has(change.path) !== (change.path === path));
    setSeveral({ anchor, paths: new Set(next.map((change) => change.path)) });
    select({ path: next.some((change) => change.path === path) ? path : (next[0]?.path ?? path) });
  }

  function onKey(event: KeyboardEvent) {
    const discard = () => preview({ action: "discard", paths: pathsOf(selected) });
    const selectAll = () => setSeveral({ anchor: 0, paths: new Set(changes.map((change) => change.path)) });
    const action = { "Mod+A": selectAll, Delete: discard, "Mod+Backspace": discard }[keysOf(event)];
    action?.();
    return Boolean(action);
  }

  function renderRow(index: number) {
    const change = changes[index];
    if (!change) return null;
    const staging = change.staged && t(change.unstaged ? "changes.partlyStaged" : "changes.staged");
    return (
      <>
        <Checkbox
          tabIndex={-1}
          aria-label={change.path}
          disabled={!isCheckable(change) || checks.staged}
          checked={
            checks.staged
              ? change.staged && (!change.unstaged || "mixed")
              : isCheckable(change) && checkOf(checks, change.path)
          }
          onMouseDown={(event) => paths.has(change.path) && event.stopPropagation()}
          onChange={(on) => setChecked(paths.has(change.path) ? pathsOf(selected) : [change.path], on)}
        />
        <FileLabel file={change}>{staging && <span className={styles.staged}>{staging}</span>}</FileLabel>
      </>
    );
  }

  return (
    <List
      label={t("changes.files")}
      count={changes.length}
      selected={currentIndex}
      isAlsoSelected={(index) => paths.has(changes[index]?.path ?? "")}
      reveal={revealed}
      menu={selectionMenu(selected)}
      onSelect={onSelect}
      onToggle={() => setChecked(pathsOf(selected), !pathsOf(selected).every((path) => checkOf(checks, path) === true))}
      onActivate={() => focusOn("diff")}
      onKey={onKey}
      renderRow={renderRow}
    />
  );
}
