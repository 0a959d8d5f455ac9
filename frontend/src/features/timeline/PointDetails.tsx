import { Pin } from "lucide-react";
import { Tabs } from "radix-ui";
import { useTranslation } from "react-i18next";
import { pinPoint } from "../../api/timeline";
import { attempt } from "../../state/activity";
import { Button, IconButton } from "../../ui/Button";
import { HappenedTab } from "./HappenedTab";
import { RestoreTab } from "./RestoreTab";
import type { Row } from "./runs";
import styles from "./Timeline.module.css";

export type Tab = "happened" | "restore";

interface Props {
  row: Row;
  /** The folder of the point's worktree, if that still exists. */
  worktree?: string;
  tab: Tab;
  onTab: (tab: Tab) => void;
}

/** What a row's points did, and what restoring one would do. */
export function PointDetails({ row, worktree, tab, onTab }: Props) {
  const { t } = useTranslation();
  const { moment } = row;
  return (
    <Tabs.Root value={tab} onValueChange={(next) => onTab(next as Tab)} className={styles.details}>
      <div className={`row ${styles.tabs}`}>
        <Tabs.List className="row fill">
          <Tabs.Trigger value="happened" asChild>
            <Button look="quiet">{t("timeline.happened")}</Button>
          </Tabs.Trigger>
          <Tabs.Trigger value="restore" asChild>
            <Button look="quiet">{t("timeline.restoreTab")}</Button>
          </Tabs.Trigger>
        </Tabs.List>
        <IconButton
          label={t("timeline.pin")}
          aria-pressed={moment.pinned}
          onClick={() => attempt(t("settings.saving"), () => pinPoint(moment.id, !moment.pinned))}
        >
          <Pin />
        </IconButton>
      </div>
      <Tabs.Content value="happened" tabIndex={-1}>
        <HappenedTab row={row} worktree={worktree} />
      </Tabs.Content>
      <Tabs.Content value="restore" tabIndex={-1}>
        <RestoreTab key={moment.id} moment={moment} worktree={worktree} />
      </Tabs.Content>
    </Tabs.Root>
  );
}
