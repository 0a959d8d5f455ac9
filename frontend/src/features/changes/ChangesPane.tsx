import { Archive, CircleCheck, Ellipsis } from "lucide-react";
import { useMemo } from "react";
import { useTranslation } from "react-i18next";
import { useStatus } from "../../api/changes";
import { useStashes } from "../../api/refs";
import { Button, IconButton } from "../../ui/Button";
import { isCheckable, setChecked, useUnchecked } from "../../ui/commitDraft";
import { explainDiff } from "../../ui/explain";
import { Placeholder, Unloaded } from "../../ui/Feedback";
import { FileLabel } from "../../ui/File";
import { Checkbox } from "../../ui/Form";
import { List } from "../../ui/List";
import { DropdownMenu } from "../../ui/Menu";
import { Pane } from "../../ui/Pane";
import { select, useSelectedFile, useSelection } from "../../ui/selection";
import { CommitForm } from "./CommitForm";
import { changeItems } from "./changeMenu";

interface Props {
  onOpenStashes: () => void;
}

export function ChangesPane({ onOpenStashes }: Props) {
  const { t } = useTranslation();
  const query = useStatus();
  const { revealed } = useSelection();
  const { comparison } = useSelectedFile();
  const selected = comparison?.to ? undefined : comparison?.file.path;
  const status = query.isError ? undefined : query.data;
  const unchecked = useUnchecked();
  const changes = useMemo(() => status?.changes ?? [], [status]);
  const checkable = useMemo(() => changes.filter(isCheckable), [changes]);
  const checked = useMemo(() => checkable.filter((change) => !unchecked.has(change.path)), [checkable, unchecked]);

  const stashes = useStashes().data?.length;
  const selectedIndex = changes.findIndex((change) => change.path === selected);

  const header = (
    <>
      <Checkbox
        aria-label={t("changes.checkAll")}
        disabled={checkable.length === 0}
        checked={checked.length > 0 && (checked.length === checkable.length || "mixed")}
        onChange={(all) => setChecked(checkable, all)}
      />
      <h2 className="fill">
        {t("changes.title")} <span className="muted">{changes.length || ""}</span>
      </h2>
      <Button
        look="quiet"
        className="muted"
        aria-label={t("stashes.title")}
        title={t("stashes.title")}
        onClick={onOpenStashes}
      >
        <Archive />
        {stashes || null}
      </Button>
      <DropdownMenu groups={[changeItems("checked", checked), changeItems("all", checkable)]}>
        <IconButton label={t("changes.more")}>
          <Ellipsis />
        </IconButton>
      </DropdownMenu>
    </>
  );

  function renderRow(index: number) {
    const change = changes[index];
    return (
      change && (
        <>
          <Checkbox
            tabIndex={-1}
            aria-label={change.path}
            disabled={!isCheckable(change)}
            checked={isCheckable(change) && !unchecked.has(change.path)}
            onChange={(on) => setChecked([change], on)}
          />
          <FileLabel file={change} />
        </>
      )
    );
  }

  function toggle(index: number) {
    const change = changes[index];
    if (change) setChecked([change], unchecked.has(change.path));
  }

  return (
    <Pane label={t("changes.title")} header={header} shaded>
      {!status ? (
        <Unloaded query={query} />
      ) : changes.length === 0 ? (
        <Placeholder icon={<CircleCheck />} title={t("changes.none.title")}>
          <p>{t("changes.none.text")}</p>
        </Placeholder>
      ) : (
        <List
          label={t("changes.files")}
          count={changes.length}
          selected={selectedIndex}
          menu={[
            changeItems("file", changes.slice(selectedIndex, selectedIndex + 1)),
            [explainDiff({ path: selected })],
          ]}
          onSelect={(index) => select({ path: changes[index]?.path })}
          onToggle={toggle}
          reveal={revealed}
          renderRow={renderRow}
        />
      )}
      <CommitForm status={status} checked={checked} />
    </Pane>
  );
}
