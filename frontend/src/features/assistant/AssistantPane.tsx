import { PanelRightClose, Plug, Sparkles, SquarePen } from "lucide-react";
import { useTranslation } from "react-i18next";
import { startNewChat, useChat } from "../../api/chat";
import { useServer, useSettings } from "../../api/settings";
import { Unloaded } from "../../components/Unloaded";
import { attempt } from "../../state/activity";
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
  const hasTurns = useChat((chat) => chat.turns.length > 0 || Boolean(chat.restarted));
  const isConnected = baseUrl !== "" && model !== "";
  const place = server?.isLocal ? t("assistant.local") : server?.host;

  const header = (
    <>
      <h2>{t("assistant.title")}</h2>
      <span className="fill muted small">{isConnected && [model, place].filter(Boolean).join(" · ")}</span>
      <IconButton
        label={t("assistant.newChat")}
        disabled={!hasTurns}
        onClick={() => attempt(t("assistant.newChat"), startNewChat)}
      >
        <SquarePen />
      </IconButton>
      <IconButton label={t("assistant.hide")} onClick={onHide}>
        <PanelRightClose />
      </IconButton>
    </>
  );

  return (
    <Pane label={t("assistant.sidebar")} header={header} shaded>
      {hasTurns && isConnected ? (
        <Transcript />
      ) : !query.data ? (
        <Unloaded query={query} />
      ) : isConnected ? (
        <Placeholder icon={<Sparkles />} title={t("assistant.empty.title")}>
          <p>{t("assistant.empty.text")}</p>
        </Placeholder>
      ) : (
        <Placeholder icon={<Plug />} title={t("assistant.connect.title")}>
          <p>{t("assistant.connect.text")}</p>
          <Button onClick={onOpenSettings}>{t("assistant.connect.button")}</Button>
        </Placeholder>
      )}
      {isConnected && <QuickActions />}
      {isConnected && <Composer />}
    </Pane>
  );
}
