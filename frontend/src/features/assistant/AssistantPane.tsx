import { PanelRightClose, Plug, Sparkles, SquarePen } from "lucide-react";
import { useTranslation } from "react-i18next";
import { hasBegun, useChat } from "../../api/chat";
import { useMethod, useServer, useSettings } from "../../api/settings";
import { CommandIconButton } from "../../components/CommandButton";
import { Unloaded } from "../../components/Unloaded";
import { Button, IconButton } from "../../ui/Button";
import { Placeholder } from "../../ui/Feedback";
import { Pane } from "../../ui/Pane";
import { Composer } from "./Composer";
import { QuickActions } from "./QuickActions";
import { Transcript } from "./Transcript";
import { Untested } from "./Untested";

interface Props {
  onHide: () => void;
  onOpenSettings: () => void;
}

export function AssistantPane({ onHide, onOpenSettings }: Props) {
  const { t } = useTranslation();
  const query = useSettings();
  const settings = query.data?.settings.assistant;
  const { baseUrl = "", model = "" } = settings ?? {};
  const method = useMethod(settings);
  const server = useServer(baseUrl).data;
  const hasTurns = useChat(hasBegun);
  const isConnected = baseUrl !== "" && model !== "";
  const place = server?.isLocal ? t("assistant.local") : server?.host;
  const facts = [model, place, method === "guided" && t("assistant.guided")];

  const header = (
    <>
      <h2>{t("assistant.title")}</h2>
      <span className="fill muted small">{isConnected && facts.filter(Boolean).join(" · ")}</span>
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
      {isConnected && settings && method === "automatic" && !hasTurns && <Untested settings={settings} />}
      {isConnected && <QuickActions />}
      {isConnected && <Composer />}
    </Pane>
  );
}
