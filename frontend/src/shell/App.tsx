import { useEffect } from "react";
import { useTranslation } from "react-i18next";
import { closeBatches } from "../api/batch";
import { useSession } from "../api/call";
import { setWindowTitle } from "../api/desktop";
import { useGitProblem } from "../api/installation";
import { isWaiting, review, useProposals } from "../api/plans";
import { RepositoryCommands, WelcomeCommands } from "../commands/useCommand";
import { ActivityFault } from "../components/ActivityFault";
import { FormDialog } from "../components/FormDialog";
import { ApprovalDialog } from "../features/approval/ApprovalDialog";
import { BatchDialog } from "../features/approval/BatchDialog";
import { IdentityDialog } from "../features/identity/IdentityDialog";
import { ProposalNotice } from "../features/inbox/ProposalNotice";
import { FirstRun } from "../features/projects/FirstRun";
import { ProjectNotice } from "../features/projects/ProjectNotice";
import { ReviveDialog } from "../features/projects/ReviveDialog";
import { RebaseDialog } from "../features/rebase/RebaseDialog";
import { InstallGit } from "../features/repositories/InstallGit";
import { LeftNotice } from "../features/repositories/LeftNotice";
import { Welcome } from "../features/repositories/Welcome";
import { SplitDialog } from "../features/split/SplitDialog";
import { PromptDialog } from "../features/sync/PromptDialog";
import { LossNotice } from "../features/timeline/LossNotice";
import { closeForm } from "../state/form";
import { closeIdentityDialog } from "../state/identity";
import { closeDialog, showSettings, useLayout } from "../state/layout";
import { endRebase } from "../state/rebasing";
import { closeRevival } from "../state/revival";
import { endSplit } from "../state/splitting";
import { ErrorBoundary } from "../ui/ErrorBoundary";
import { Deviation } from "./Deviation";
import { MainView } from "./MainView";
import { onDemand } from "./onDemand";
import styles from "./Shell.module.css";
import { StatusBar } from "./StatusBar";
import { Tabs } from "./Tabs";
import { Toolbar } from "./Toolbar";
import { useLanguage } from "./useLanguage";
import { useTheme } from "./useTheme";

const ReflogDialog = onDemand("ReflogDialog", () => import("../features/reflog/ReflogDialog"));
const RemotesDialog = onDemand("RemotesDialog", () => import("../features/sync/RemotesDialog"));
const SettingsDialog = onDemand("SettingsDialog", () => import("../features/settings/SettingsDialog"));
const StashesDialog = onDemand("StashesDialog", () => import("../features/stashes/StashesDialog"));

/** A dialog that cannot be drawn has no button to close it by. */
function closeDialogs() {
  closeDialog();
  closeForm();
  closeRevival();
  closeIdentityDialog();
  endRebase();
  endSplit();
  review(undefined);
  closeBatches().catch(() => {}); // they expire by themselves
}

export function App() {
  const { t } = useTranslation();
  const { launched, repository } = useSession();
  const { dialog, settingsPage } = useLayout();
  const waiting = useProposals().filter(isWaiting).length;
  const gitProblem = useGitProblem();
  useLanguage();
  useTheme();
  useEffect(() => {
    const title = repository ? t("shell.windowTitle", { name: repository.name }) : t("welcome.title");
    // The task bar is all that shows of Belay while the user is with their agent.
    setWindowTitle(waiting > 0 ? `(${waiting}) ${title}` : title);
  }, [repository, waiting, t]);

  if (!launched) return null;
  const view = repository ? <MainView /> : <Welcome />;
  const CommandTable = repository ? RepositoryCommands : WelcomeCommands;
  return (
    <div className={styles.app} key={repository?.id}>
      <CommandTable>
        <Tabs />
        <Toolbar repository={repository} />
        <ErrorBoundary>{gitProblem ? <InstallGit problem={gitProblem} /> : view}</ErrorBoundary>
        <div className={styles.notices}>
          <FirstRun />
          {repository && <LeftNotice />}
          {repository && <ProjectNotice />}
          {repository && <LossNotice />}
          <ProposalNotice />
          <Deviation />
          <ActivityFault />
        </div>
        <StatusBar />
        <ErrorBoundary onRetry={closeDialogs}>
          {dialog === "settings" && <SettingsDialog page={settingsPage} onTurn={showSettings} onClose={closeDialog} />}
          {dialog === "stashes" && <StashesDialog onClose={closeDialog} />}
          {dialog === "remotes" && <RemotesDialog />}
          {dialog === "reflog" && <ReflogDialog />}
          <RebaseDialog />
          <SplitDialog />
          <FormDialog />
          <ReviveDialog />
          <IdentityDialog />
          <BatchDialog />
          <ApprovalDialog />
        </ErrorBoundary>
        <PromptDialog />
      </CommandTable>
    </div>
  );
}
