import { useEffect } from "react";
import { useTranslation } from "react-i18next";
import { useSession } from "../api/call";
import { setWindowTitle } from "../api/desktop";
import { isWaiting, useProposals } from "../api/plans";
import { ApprovalDialog } from "../features/approval/ApprovalDialog";
import { ProposalNotice } from "../features/inbox/ProposalNotice";
import { SettingsDialog } from "../features/settings/SettingsDialog";
import { StashesDialog } from "../features/stashes/StashesDialog";
import { PromptDialog } from "../features/sync/PromptDialog";
import { Welcome } from "../features/welcome/Welcome";
import { FormDialog } from "../ui/FormDialog";
import { show, showSettings, useLayout } from "./layout";
import { MainView } from "./MainView";
import styles from "./Shell.module.css";
import { StatusBar } from "./StatusBar";
import { Toolbar } from "./Toolbar";
import { useTheme } from "./useTheme";

export function App() {
  const { t } = useTranslation();
  const { launched, repository } = useSession();
  const { dialog, settingsPage } = useLayout();
  const waiting = useProposals().filter(isWaiting).length;
  const closeDialog = () => show({ dialog: undefined });
  useTheme();
  useEffect(() => {
    const title = repository ? t("shell.windowTitle", { name: repository.name }) : t("welcome.title");
    // The task bar is all that shows of Belay while the user is with their agent.
    setWindowTitle(waiting > 0 ? `(${waiting}) ${title}` : title);
  }, [repository, waiting, t]);

  if (!launched) return null;
  return (
    <div className={styles.app} key={repository?.id}>
      <Toolbar repository={repository} />
      {repository ? <MainView /> : <Welcome />}
      <StatusBar />
      <ProposalNotice />
      {dialog === "settings" && <SettingsDialog page={settingsPage} onTurn={showSettings} onClose={closeDialog} />}
      {dialog === "stashes" && <StashesDialog onClose={closeDialog} />}
      <FormDialog />
      <ApprovalDialog />
      <PromptDialog />
    </div>
  );
}
