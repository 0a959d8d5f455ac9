import { Tabs } from "radix-ui";
import { useTranslation } from "react-i18next";
import { useSettings } from "../../api/settings";
import { Dialog } from "../../components/Dialog";
import { FaultNotice } from "../../components/FaultNotice";
import { Unloaded } from "../../components/Unloaded";
import { type SettingsPage, settingsPages } from "../../state/layout";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Feedback";
import { AgentsPage } from "./AgentsPage";
import { ConnectionForm } from "./ConnectionForm";
import { discardDrafts, unsavedPages, useDrafts } from "./drafts";
import { GeneralPage } from "./GeneralPage";
import { RecoveryPage } from "./RecoveryPage";
import { SecretsPage } from "./SecretsPage";
import styles from "./Settings.module.css";
import { ShareContent } from "./ShareContent";

interface Props {
  page: SettingsPage;
  onTurn: (page: SettingsPage) => void;
  onClose: () => void;
}

export function SettingsDialog({ page, onTurn, onClose }: Props) {
  const { t } = useTranslation();
  const query = useSettings();
  const loaded = query.isFetchedAfterMount ? query.data : undefined;
  const unsaved = unsavedPages(useDrafts());

  function close() {
    discardDrafts();
    onClose();
  }
  function closeUnlessUnsaved() {
    const [waiting] = unsavedPages(useDrafts.getState());
    if (waiting) onTurn(waiting);
    else onClose();
  }

  const content = loaded && {
    general: <GeneralPage settings={loaded.settings} />,
    assistant: (
      <>
        <ConnectionForm saved={loaded.settings.assistant} onDone={closeUnlessUnsaved} />
        <ShareContent saved={loaded.settings.assistant.shareContent} />
      </>
    ),
    recovery: <RecoveryPage saved={loaded.settings.recovery} />,
    agents: <AgentsPage />,
    secrets: <SecretsPage saved={loaded.settings.secretPatterns} />,
  };
  return (
    <Dialog
      title={t("settings.title")}
      description={t("settings.description")}
      width={680}
      onClose={close}
      hasEdits={unsaved.length > 0}
    >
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
        {unsaved
          .filter((name) => name !== page)
          .map((name) => (
            <Notice key={name} tone="warning">
              {t("settings.unsavedOn", { page: t(`settings.pages.${name}`) })}
            </Notice>
          ))}
      </Tabs.Root>
    </Dialog>
  );
}
