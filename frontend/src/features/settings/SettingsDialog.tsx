import { Tabs } from "radix-ui";
import { useTranslation } from "react-i18next";
import { useSettings } from "../../api/settings";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { FaultNotice, Unloaded } from "../../ui/Feedback";
import { type SettingsPage, settingsPages } from "../../ui/layout";
import { AgentsPage } from "./AgentsPage";
import { ConnectionForm } from "./ConnectionForm";
import { GeneralPage } from "./GeneralPage";
import { RecoveryPage } from "./RecoveryPage";
import { SecretsPage } from "./SecretsPage";
import styles from "./Settings.module.css";

interface Props {
  page: SettingsPage;
  onTurn: (page: SettingsPage) => void;
  onClose: () => void;
}

export function SettingsDialog({ page, onTurn, onClose }: Props) {
  const { t } = useTranslation();
  const query = useSettings();
  const loaded = query.isFetchedAfterMount ? query.data : undefined;
  const content = loaded && {
    general: <GeneralPage settings={loaded.settings} />,
    assistant: <ConnectionForm saved={loaded.settings.assistant} onDone={onClose} />,
    recovery: <RecoveryPage />,
    agents: <AgentsPage />,
    secrets: <SecretsPage saved={loaded.settings.secretPatterns} />,
  };
  return (
    <Dialog title={t("settings.title")} description={t("settings.description")} width={680} onClose={onClose}>
      {loaded?.problem && <FaultNotice fault={loaded.problem} />}
      <Tabs.Root
        value={page}
        onValueChange={(next) => onTurn(next as SettingsPage)}
        className={`stack ${styles.pages}`}
      >
        <Tabs.List className="row">
          {settingsPages.map((name) => (
            <Tabs.Trigger key={name} value={name} asChild>
              <Button look="quiet">{t(`settings.pages.${name}`)}</Button>
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {/* Every page stays mounted, so that turning away loses nothing typed. */}
        {settingsPages.map((name) => (
          <Tabs.Content key={name} value={name} forceMount hidden={name !== page} tabIndex={-1}>
            <fieldset disabled={Boolean(loaded?.problem)}>{content?.[name] ?? <Unloaded query={query} />}</fieldset>
          </Tabs.Content>
        ))}
      </Tabs.Root>
    </Dialog>
  );
}
