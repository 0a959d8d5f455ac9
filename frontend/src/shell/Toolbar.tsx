import { GitBranch, Settings, Sparkles, Undo2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useStatus } from "../api/changes";
import { propose, useNextUndo } from "../api/plans";
import type { Repository } from "../api/types";
import { RepositoryMenu } from "../features/welcome/RepositoryMenu";
import { named, say } from "../locales/i18n";
import { attempt } from "../ui/activity";
import { Button, IconButton } from "../ui/Button";
import { Badge } from "../ui/Feedback";
import styles from "./Shell.module.css";

interface Props {
  repository?: Repository;
  showsAssistant: boolean;
  onToggleAssistant: () => void;
  onOpenSettings: () => void;
}

export function Toolbar({ repository, showsAssistant, onToggleAssistant, onOpenSettings }: Props) {
  const { t } = useTranslation();
  return (
    <header className={styles.toolbar}>
      {repository && <RepositoryMenu current={repository} />}
      <div className="row fill">{repository && <Branch />}</div>
      {repository && <UndoButton />}
      <IconButton label={t("settings.title")} onClick={onOpenSettings}>
        <Settings />
      </IconButton>
      {repository && (
        <Button look="quiet" aria-expanded={showsAssistant} onClick={onToggleAssistant}>
          <Sparkles />
          {t("assistant.title")}
        </Button>
      )}
    </header>
  );
}

function Branch() {
  const { t } = useTranslation();
  const status = useStatus().data;
  if (!status) return null;
  const { branch, head, ahead, behind, upstream, operation } = status;
  return (
    <>
      <span className={styles.branch}>
        <GitBranch />
        <span className="clip">{branch || t("shell.detached", { id: head.slice(0, 7) })}</span>
      </span>
      {ahead + behind > 0 && (
        <span className="muted small" title={t("shell.aheadBehind", { ahead, behind, upstream })}>
          {ahead > 0 && `↑${ahead}`} {behind > 0 && `↓${behind}`}
        </span>
      )}
      {operation && <Badge tone="warning">{named("inProgress", operation)}</Badge>}
    </>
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
      onClick={() => attempt(t("common.previewing"), (signal) => propose({ action: "undo" }, signal))}
    >
      <Undo2 />
      {t("shell.undo")}
    </Button>
  );
}
