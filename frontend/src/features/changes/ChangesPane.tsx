import { Archive, CircleCheck, Ellipsis, ListFilter } from "lucide-react";
import { useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import { useStatus } from "../../api/changes";
import { useStashes } from "../../api/refs";
import { clearingCommands } from "../../commands/changes";
import { CommandButton } from "../../components/CommandButton";
import { Unloaded } from "../../components/Unloaded";
import { checkOf, isCheckable, setChecked, useChecks, useChosen } from "../../state/checks";
import { focusOn, show, useLayout } from "../../state/layout";
import { IconButton } from "../../ui/Button";
import { Placeholder } from "../../ui/Feedback";
import { Checkbox } from "../../ui/Form";
import { DropdownMenu } from "../../ui/Menu";
import { Pane } from "../../ui/Pane";
import { SearchField } from "../../ui/SearchField";
import { ChangeList } from "./ChangeList";
import { Collisions } from "./Collisions";
import { CommitForm } from "./CommitForm";
import styles from "./CommitForm.module.css";
import { Paused } from "./Paused";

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
  const listed = useMemo(() => changes.filter(isCheckable).map((change) => change.path), [changes]);
  const states = new Set(listed.map((path) => checkOf(checks, path)));
  const checkedWhole = chosen.filter((change) => !checks.lines.has(change.path));
  const menu = [clearingCommands("checked", checkedWhole), clearingCommands("all", all?.filter(isCheckable) ?? [])];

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
  const empty = all?.length ? (
    <Placeholder>{t("common.noMatch")}</Placeholder>
  ) : (
    <Placeholder icon={<CircleCheck />} title={t("changes.none.title")}>
      <p>{t("changes.none.text")}</p>
    </Placeholder>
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
      {status ? <ChangeList changes={changes} empty={empty} /> : <Unloaded query={query} />}
      {status && <Collisions changes={status.changes} />}
      {status?.operation && <Paused status={status} />}
      <CommitForm status={status} />
    </Pane>
  );
}
