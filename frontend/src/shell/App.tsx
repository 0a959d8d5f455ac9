import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { useSession } from "../api/call";
import { setWindowTitle } from "../api/desktop";
import { ApprovalDialog } from "../features/approval/ApprovalDialog";
import { SettingsDialog } from "../features/settings/SettingsDialog";
import { Welcome } from "../features/welcome/Welcome";
import styles from "./Shell.module.css";
import { StatusBar } from "./StatusBar";
import { Toolbar } from "./Toolbar";
import { useTheme } from "./useTheme";
import { WorkView } from "./WorkView";

export function App() {
  const { t } = useTranslation();
  const { launched, repository } = useSession();
  const [showsAssistant, setShowsAssistant] = useState(false);
  const [showsSettings, setShowsSettings] = useState(false);
  const openSettings = () => setShowsSettings(true);
  useTheme();
  useEffect(() => {
    setWindowTitle(repository ? t("shell.windowTitle", { name: repository.name }) : t("welcome.title"));
  }, [repository, t]);

  if (!launched) return null;
  return (
    <div className={styles.app} key={repository?.id}>
      <Toolbar
        repository={repository}
        showsAssistant={showsAssistant}
        onToggleAssistant={() => setShowsAssistant(!showsAssistant)}
        onOpenSettings={openSettings}
      />
      {repository ? (
        <WorkView
          showsAssistant={showsAssistant}
          onHideAssistant={() => setShowsAssistant(false)}
          onOpenSettings={openSettings}
        />
      ) : (
        <Welcome />
      )}
      <StatusBar />
      <ApprovalDialog />
      {showsSettings && <SettingsDialog onClose={() => setShowsSettings(false)} />}
    </div>
  );
}
