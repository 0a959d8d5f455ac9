import { PanelLeft, Settings, Sparkles, Undo2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useSituation } from "../api/conflicts";
import { useNextUndo } from "../api/plans";
import { useStandings } from "../api/review";
import type { Repository } from "../api/types";
import { useCommand } from "../commands/useCommand";
import { CommandButton, CommandIconButton } from "../components/CommandButton";
import { BranchPicker } from "../features/branches/BranchPicker";
import { Inbox } from "../features/inbox/Inbox";
import { RepositoryPicker } from "../features/repositories/RepositoryPicker";
import { SyncButton } from "../features/sync/SyncButton";
import { named, say } from "../locales/i18n";
import { show, useLayout, type View } from "../state/layout";
import { Button } from "../ui/Button";
import { Badge } from "../ui/Feedback";
import { Commands } from "./Commands";
import styles from "./Shell.module.css";

export function Toolbar({ repository }: { repository?: Repository }) {
  const { t } = useTranslation();
  const assistant = useLayout((layout) => layout.assistant);
  return (
    <header className={styles.toolbar}>
      <div>
        {repository && (
          <>
            <SidebarButton />
            <RepositoryPicker current={repository} />
            <BranchPicker />
            <SyncButton />
          </>
        )}
      </div>
      {repository && <Views />}
      <div className={styles.end}>
        <Commands />
        {repository && <UndoButton />}
        {repository && <Inbox />}
        <CommandIconButton command="app.settings" label={t("settings.title")}>
          <Settings />
        </CommandIconButton>
        {repository && (
          <CommandButton command="view.assistant" look="quiet" aria-expanded={assistant}>
            <Sparkles />
            <span className={styles.optional}>{t("assistant.title")}</span>
          </CommandButton>
        )}
      </div>
    </header>
  );
}

function SidebarButton() {
  const { label } = useCommand("view.sidebar");
  return (
    <CommandIconButton command="view.sidebar" label={label}>
      <PanelLeft />
    </CommandIconButton>
  );
}

function Views() {
  const { t } = useTranslation();
  const current = useLayout((layout) => layout.view);
  const stop = useSituation().data?.stop;
  const asks = useStandings()?.filter(({ ask }) => ask).length ?? 0;
  const tab = (view: View) => ({
    look: "quiet" as const,
    "aria-pressed": view === current,
    onClick: () => show({ view }),
  });
  return (
    <nav aria-label={t("shell.views")}>
      <Button {...tab("work")}>{t("shell.work")}</Button>
      {stop && (
        <Button {...tab("conflicts")}>
          {named("inProgress", stop.kind)}
          <Badge tone="warning">{stop.conflicts.length || t("shell.paused")}</Badge>
        </Button>
      )}
      <Button
        {...tab("review")}
        aria-label={t("review.title")}
        title={asks > 0 ? t("review.asking", { count: asks }) : undefined}
      >
        {t("review.title")}
        {asks > 0 && <Badge tone="warning">{asks}</Badge>}
      </Button>
      <Button {...tab("files")}>{t("files.title")}</Button>
      <Button {...tab("timeline")}>{t("timeline.title")}</Button>
    </nav>
  );
}

function UndoButton() {
  const { t } = useTranslation();
  const next = useNextUndo().data;
  return (
    <CommandButton
      command="operation.undo"
      look="quiet"
      title={next ? t("shell.undoWhat", { what: say(next) }) : undefined}
    >
      <Undo2 />
      <span className={styles.optional}>{t("shell.undo")}</span>
    </CommandButton>
  );
}
