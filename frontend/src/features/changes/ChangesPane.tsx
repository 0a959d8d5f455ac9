import { Archive, Ellipsis, ListFilter } from "lucide-react";
import { useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import { useStatus } from "../../api/changes";
import { useStashes } from "../../api/refs";
import { absorbCommand, clearingCommands } from "../../commands/changes";
import { CommandButton } from "../../components/CommandButton";
import { Unloaded } from "../../components/Unloaded";
import { checkOf, isCheckable, setChecked, useChecks, useChosen } from "../../state/checks";
import { useCommitMessage, useWaitingAmends } from "../../state/commitDraft";
import { focusOn, show, useLayout } from "../../state/layout";
import { splitMoves, useChangeRows } from "../../state/moves";
import { IconButton } from "../../ui/Button";
import { Checkbox } from "../../ui/Form";
import { rowHeight } from "../../ui/List";
import { DropdownMenu } from "../../ui/Menu";
import { Pane } from "../../ui/Pane";
import { SearchField } from "../../ui/SearchField";
import { ChangeList } from "./ChangeList";
import { Collisions } from "./Collisions";
import { AmendChoice, CommitForm } from "./CommitForm";
import styles from "./CommitForm.module.css";
import { Paused } from "./Paused";

export function ChangesPane() {
  const { t } = useTranslation();
  const query = useStatus();
  const status = query.isError ? undefined : query.data;
  const checks = useChecks();
  const chosen = useChosen();
  const stashes = useStashes().data?.length;
  const filtering = useLayout((layout) => layout.filtering);
  const [filter, setFilter] = useState("");
  const wanted = filtering ? filter.trim().toLowerCase() : "";
  const all = status?.changes;
  const rows = useChangeRows();
  const changes = useMemo(
    () => rows?.filter((change) => change.path.toLowerCase().includes(wanted)) ?? [],
    [rows, wanted],
  );
  const listed = useMemo(
    () =>
      splitMoves(changes)
        .filter(isCheckable)
        .map((change) => change.path),
    [changes],
  );
  const states = new Set(listed.map((path) => checkOf(checks, path)));
  const checkedWhole = chosen.changes.filter((change) => !checks.lines.has(change.path));
  const menu = [
    [absorbCommand(chosen)],
    clearingCommands("checked", checkedWhole),
    clearingCommands("all", all?.filter(isCheckable) ?? []),
  ];

  const { summary, description, amend, isTemplate } = useCommitMessage();
  const hasDraft = amend || (!isTemplate && Boolean(summary || description));
  const isAsked = useLayout((layout) => layout.composing);
  const hasWaiting = useWaitingAmends().length > 0;
  const isComposing = Boolean(all?.length || status?.operation || hasDraft || isAsked || hasWaiting);

  const header = (
    <>
      <Checkbox
        aria-label={t("changes.checkAll")}
        disabled={listed.length === 0 || checks.staged}
        checked={states.size > 1 || states.has("mixed") ? "mixed" : states.has(true)}
        onChange={(on) => setChecked(listed, on)}
      />
      <h2 className="fill">
        {t("changes.title")} <span className="muted">{(all && rows?.length) || ""}</span>
        {all?.length === 0 && <span className={`muted ${styles.nothing}`}>{t("changes.none.title")}</span>}
      </h2>
      {!isComposing && <AmendChoice status={status} />}
      <IconButton
        label={t("changes.filter")}
        aria-pressed={filtering}
        onClick={() => focusOn("filter", { filtering: !filtering })}
      >
        <ListFilter />
      </IconButton>
      <CommandButton
        command="stashes.show"
        look="quiet"
        className={`muted ${styles.tight}`}
        aria-label={t("stashes.title")}
        title={t("stashes.title")}
      >
        <Archive />
        {stashes || null}
      </CommandButton>
      <DropdownMenu groups={menu}>
        <IconButton label={t("changes.more")}>
          <Ellipsis />
        </IconButton>
      </DropdownMenu>
    </>
  );
  return (
    <Pane
      label={t("changes.title")}
      header={header}
      shaded
      data-focus="changes"
      data-empty={all?.length === 0 && !isComposing}
      style={{ height: "auto" }}
    >
      {filtering && (
        <SearchField
          name="filter"
          label={t("changes.filter")}
          value={filter}
          onChange={setFilter}
          onClose={() => show({ filtering: false })}
        />
      )}
      {status ? (
        <div className={styles.list} style={{ height: all?.length ? Math.max(changes.length, 1) * rowHeight : 0 }}>
          <ChangeList
            changes={changes}
            empty={Boolean(all?.length) && <p className="muted">{t("common.noMatch")}</p>}
          />
        </div>
      ) : (
        query.isError && <Unloaded query={query} />
      )}
      {status && <Collisions changes={status.changes} />}
      {status?.operation && <Paused status={status} />}
      <CommitForm status={status} isWanted={isComposing} />
    </Pane>
  );
}
