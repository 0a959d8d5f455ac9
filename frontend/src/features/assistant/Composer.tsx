import { ArrowUp, Square } from "lucide-react";
import { useRef } from "react";
import { useTranslation } from "react-i18next";
import { askAssistant, stop, useChat } from "../../api/chat";
import { useCommitMessage } from "../../state/commitDraft";
import { useSelectedFile, useSelection } from "../../state/selection";
import { IconButton } from "../../ui/Button";
import { isEnter, TextArea } from "../../ui/Form";
import styles from "./Assistant.module.css";

export function Composer() {
  const { t } = useTranslation();
  const draft = useChat((chat) => chat.draft);
  const isRunning = useChat((chat) => chat.running !== undefined);
  const field = useRef<HTMLTextAreaElement>(null);
  const { commit } = useSelection();
  const path = useSelectedFile().comparison?.file.path;
  const isAmending = useCommitMessage().amend;

  function send() {
    if (isRunning || draft.trim() === "") return;
    useChat.setState({ draft: "" });
    askAssistant({ kind: "chat", text: draft.trim(), commit, path, isAmending });
    field.current?.focus(); // Send has become Stop, which a second Enter would press
  }

  return (
    <div className={styles.composer}>
      <TextArea
        ref={field}
        data-focus="assistant"
        aria-label={t("assistant.message")}
        placeholder={t("assistant.message")}
        rows={3}
        value={draft}
        onChange={(text) => useChat.setState({ draft: text })}
        onKeyDown={(event) => {
          if (event.key === "Escape" && !event.nativeEvent.isComposing) stop();
          if (!isEnter(event) || event.shiftKey) return;
          event.preventDefault();
          send();
        }}
      />
      {isRunning ? (
        <IconButton label={t("assistant.stop")} onClick={stop}>
          <Square size={12} fill="currentColor" />
        </IconButton>
      ) : (
        <IconButton label={t("assistant.send")} onClick={send} disabled={draft.trim() === ""}>
          <ArrowUp />
        </IconButton>
      )}
    </div>
  );
}
