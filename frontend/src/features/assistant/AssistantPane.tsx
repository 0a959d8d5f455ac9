import { PanelRightClose, Plug, Sparkles, SquarePen } from "lucide-react";
import { useTranslation } from "react-i18next";
import { hasBegun, useChat } from "../../api/chat";
import { useServer, useSettings } from "../../api/settings";
import { CommandIconButton } from "../../components/CommandButton";
import { Unloaded } from "../../components/Unloaded";
import { Button, IconButton } from "../../ui/Button";
import { Placeholder } from "../../ui/Feedback";
import { Pane } from "../../ui/Pane";
import { Composer } from "./Composer";
import { QuickActions } from "./QuickActions";
import { Transcript } from "./Transcript";

interface Props {
  onHide: () => void;
  onOpenSettings: () => void;
}

export function AssistantPane({ onHide, onOpenSettings }: Props) {
  const { t } = useTranslation();
  const query = useSettings();
  const { baseUrl = "", model = "" } = query.data?.settings.assistant ?? {};
  const server = useServer(baseUrl).data;
  const hasTurns = useChat(hasBegun);
  const isConnected = baseUrl !== "" && model !== "";
  const place = server?.isLocal ? t("assistant.local") : server?.host;

  const header = (
    <>
      <h2>{t("assistant.title")}</h2>
      <span className="fill muted small">{isConnected && [model, place].filter(Boolean).join(" · ")}</span>
      <CommandIconButton command="assistant.newChat" label={t("assistant.newChat")}>
        <SquarePen />
      </CommandIconButton>
      <IconButton label={t("assistant.hide")} onClick={onHide}>
        <PanelRightClose />
      </IconButton>
    </>
  );

  function renderContent() {
    if (!query.data) return <Unloaded query={query} />;
    if (!isConnected) {
      return (
        <Placeholder icon={<Plug />} title={t("assistant.connect.title")}>
          <p>{t("assistant.connect.text")}</p>
          <Button onClick={onOpenSettings}>{t("assistant.connect.button")}</Button>
        </Placeholder>
      );
    }
    if (hasTurns) return <Transcript />;
    return (
      <Placeholder icon={<Sparkles />} title={t("assistant.empty.title")}>
        <p>{t("assistant.empty.text")}</p>
      </Placeholder>
    );
  }

  return (
    <Pane label={t("assistant.sidebar")} header={header} shaded>
      {renderContent()}
      {isConnected && <QuickActions />}
      {isConnected && <Composer />}
    </Pane>
  );
}
