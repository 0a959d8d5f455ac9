import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { useTranslation } from "react-i18next";
import { FaultNotice } from "../../components/FaultNotice";
import { useTask } from "../../state/useTask";
import { setText, useWriting } from "../../state/writing";
import { Button } from "../../ui/Button";
import { isEnter, TextArea } from "../../ui/Form";
import { shownKeys } from "../../ui/keys";
import styles from "./Thread.module.css";

interface Props {
  /** What its text is kept under. */
  boxKey: string;
  label: string;
  hint?: string;
  /** Makes it one line until something is typed. */
  isSmall?: boolean;
  /** Set if adding only proposes to publish it. The text then stays, for the caller to clear. */
  publishes?: boolean;
  onAdd: (text: string) => Promise<unknown>;
  onClose?: () => void;
  children?: ReactNode;
}

const mostLines = 12;

/** What is added here is a draft, until the review's comments are sent. */
export function CommentBox({ boxKey, label, hint, isSmall, publishes, onAdd, onClose, children }: Props) {
  const { t } = useTranslation();
  const text = useWriting(({ texts }) => texts[boxKey] ?? "");
  const isOpened = useWriting(({ opened }) => opened === boxKey);
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (!isOpened) return;
    field.current?.focus();
    useWriting.setState({ opened: undefined });
  }, [isOpened]);

  function close() {
    // The keyboard goes on from the diff that the box was in.
    if (onClose) field.current?.closest("figure")?.focus({ preventScroll: true });
    setText(boxKey);
    onClose?.();
  }

  const adding = useTask(() => onAdd(text).then(() => publishes || close()));
  const isBlank = text.trim() === "";

  function onKeyDown(event: KeyboardEvent) {
    if (isEnter(event) && (event.ctrlKey || event.metaKey)) {
      event.preventDefault(); // or the window's own shortcut would commit
      if (!isBlank) adding.start();
    } else if (event.key === "Escape" && isBlank) {
      close();
    }
  }

  const isOneLine = isSmall && text === "";
  return (
    <div className={styles.box} data-one-line={isOneLine}>
      <TextArea
        ref={field}
        aria-label={label}
        placeholder={`${label}…`}
        rows={isOneLine ? 1 : Math.min(mostLines, Math.max(3, text.split("\n").length))}
        value={text}
        readOnly={adding.isRunning}
        onChange={(typed) => setText(boxKey, typed)}
        onKeyDown={onKeyDown}
      />
      {adding.fault && <FaultNotice fault={adding.fault} />}
      <div className="row">
        {isOneLine ? (
          children
        ) : (
          <>
            <span className="fill muted small">{hint}</span>
            <Button disabled={adding.isRunning} onClick={close}>
              {t("common.cancel")}
            </Button>
            <Button
              look="primary"
              title={shownKeys("Mod+Enter")}
              disabled={isBlank || adding.isRunning}
              onClick={adding.start}
            >
              {t(publishes ? "pulls.publishReply" : "review.add")}
            </Button>
          </>
        )}
      </div>
    </div>
  );
}
