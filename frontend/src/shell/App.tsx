import { useEffect } from "react";
import { useTranslation } from "react-i18next";
import { useSession } from "../api/call";
import { setWindowTitle } from "../api/desktop";
import { ApprovalDialog } from "../features/approval/ApprovalDialog";
import { SettingsDialog } from "../features/settings/SettingsDialog";
import { StashesDialog } from "../features/stashes/StashesDialog";
import { PromptDialog } from "../features/sync/PromptDialog";
import { Welcome } from "../features/welcome/Welcome";
import { FormDialog } from "../ui/FormDialog";
import { show, useLayout } from "./layout";
import { MainView } from "./MainView";
import styles from "./Shell.module.css";
import { StatusBar } from "./StatusBar";
import { Toolbar } from "./Toolbar";
import { useTheme } from "./useTheme";

export function App() {
  const { t } = useTranslation();
  const { launched, repository } = useSession();
  const dialog = useLayout((layout) => layout.dialog);
  const closeDialog = () => show({ dialog: undefined });
  useTheme();
  useEffect(() => {
    setWindowTitle(repository ? t("shell.windowTitle", { name: repository.name }) : t("welcome.title"));
  }, [repository, t]);

  if (!launched) return null;
  return (
    <div className={styles.app} key={repository?.id}>
      <Toolbar repository={repository} />
      {repository ? <MainView /> : <Welcome />}
      <StatusBar />
      {dialog === "settings" && <SettingsDialog onClose={closeDialog} />}
      {dialog === "stashes" && <StashesDialog onClose={closeDialog} />}
      <FormDialog />
      <ApprovalDialog />
      <PromptDialog />
    </div>
  );
}
