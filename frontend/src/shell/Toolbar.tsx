import { Settings, Sparkles, Undo2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useSituation } from "../api/conflicts";
import { useNextUndo } from "../api/plans";
import type { Repository } from "../api/types";
import { preview } from "../commands/operate";
import { BranchPicker } from "../features/branches/BranchPicker";
import { Inbox } from "../features/inbox/Inbox";
import { RepositoryPicker } from "../features/repositories/RepositoryPicker";
import { SyncButton } from "../features/sync/SyncButton";
import { named, say } from "../locales/i18n";
import { focusOn, show, showSettings, useLayout, type View } from "../state/layout";
import { Button, IconButton } from "../ui/Button";
import { Badge } from "../ui/Feedback";
import { RepositoryCommands, WelcomeCommands } from "./Commands";
import styles from "./Shell.module.css";

export function Toolbar({ repository }: { repository?: Repository }) {
  const { t } = useTranslation();
  const assistant = useLayout((layout) => layout.assistant);
  return (
    <header className={styles.toolbar}>
      <div>
        {repository && (
          <>
            <RepositoryPicker current={repository} />
            <BranchPicker />
            <SyncButton />
          </>
        )}
      </div>
      {repository && <Views />}
      <div className={styles.end}>
        {repository ? <RepositoryCommands /> : <WelcomeCommands />}
        {repository && <UndoButton />}
        {repository && <Inbox />}
        <IconButton label={t("settings.title")} onClick={() => showSettings("general")}>
          <Settings />
        </IconButton>
        {repository && (
          <Button
            look="quiet"
            aria-expanded={assistant}
            onClick={() => (assistant ? show({ assistant: false }) : focusOn("assistant", { assistant: true }))}
          >
            <Sparkles />
            {t("assistant.title")}
          </Button>
        )}
      </div>
    </header>
  );
}

function Views() {
  const { t } = useTranslation();
  const current = useLayout((layout) => layout.view);
  const stop = useSituation().data?.stop;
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
      <Button {...tab("files")}>{t("files.title")}</Button>
      <Button {...tab("worktrees")}>{t("worktrees.title")}</Button>
      <Button {...tab("timeline")}>{t("timeline.title")}</Button>
    </nav>
  );
}

function UndoButton() {
  const { t } = useTranslation();
  // If the journal cannot be read the button stays on, and pressing it says why.
  const { data: next, isError } = useNextUndo();
  return (
    <Button
      look="quiet"
      disabled={!next && !isError}
      title={next ? t("shell.undoWhat", { what: say(next) }) : t("shell.nothingToUndo")}
      onClick={() => preview({ action: "undo" })}
    >
      <Undo2 />
      {t("shell.undo")}
    </Button>
  );
}
