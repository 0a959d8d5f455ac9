import { ArrowDown, ArrowUp, ChevronDown, CloudUpload, RefreshCw } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useStatus } from "../../api/changes";
import { useSync } from "../../api/sync";
import { manageRemotes, stepOf, transferMenu } from "../../commands/sync";
import { CommandButton } from "../../components/CommandButton";

import { named } from "../../locales/i18n";
import { useSyncing } from "../../state/syncing";
import { Button } from "../../ui/Button";
import { Spinner } from "../../ui/Feedback";
import { DropdownMenu } from "../../ui/Menu";
import { DivergedDialog } from "./DivergedDialog";
import styles from "./Sync.module.css";

const icons: Record<string, typeof ArrowUp> = { pull: ArrowDown, push: ArrowUp, force: ArrowUp, publish: CloudUpload };

/** One button for the next sensible step, and a menu for the others. */
export function SyncButton() {
  const { t } = useTranslation();
  const sync = useSync().data?.sync;
  const status = useStatus().data;
  const { isBusy, diverged } = useSyncing();
  const canPublish = Boolean(status?.branch && status.head);
  if (!sync || (sync.step === "none" && !canPublish)) return null;

  const menu = [...transferMenu({ sync, status, isSyncing: isBusy }), [manageRemotes()]];
  const step = sync.step === "none" ? "publish" : stepOf(sync);
  const Icon = icons[step] ?? RefreshCw;
  const { ahead, behind, name } = sync.step === "push" ? sync.destination : sync.source;
  return (
    <div className={styles.split}>
      <CommandButton
        command="sync.next"
        title={ahead + behind > 0 ? t("shell.aheadBehind", { ahead, behind, upstream: name }) : undefined}
      >
        {isBusy ? <Spinner /> : <Icon />}
        {named("syncStep", step)}
        {ahead + behind > 0 && (
          <span className="muted">
            {ahead > 0 && `↑${ahead}`} {behind > 0 && `↓${behind}`}
          </span>
        )}
      </CommandButton>
      <DropdownMenu groups={menu}>
        <Button aria-label={t("sync.more")} whyDisabled={isBusy && t("why.syncing")}>
          <ChevronDown size={14} className="muted" />
        </Button>
      </DropdownMenu>
      {diverged && <DivergedDialog branch={diverged} sync={sync} />}
    </div>
  );
}
