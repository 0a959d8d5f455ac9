import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ReactNode, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { IconButton } from "./Button";
import styles from "./Dialog.module.css";

interface Props {
  title: string;
  description: string;
  width: number;
  /** Absent while the dialog must stay open. */
  onClose?: () => void;
  footer?: ReactNode;
  children: ReactNode;
}

export function Dialog({ title, description, width, onClose, footer, children }: Props) {
  const { t } = useTranslation();
  const content = useRef<HTMLDivElement>(null);
  const [opener] = useState(document.activeElement);
  return (
    <Radix.Root open onOpenChange={() => onClose?.()}>
      <Radix.Portal>
        <Radix.Overlay className={styles.backdrop}>
          <Radix.Content
            ref={content}
            className={styles.dialog}
            style={{ width }}
            // Focus starts on no button, so a stray Enter presses none.
            onOpenAutoFocus={(event) => {
              event.preventDefault();
              (content.current?.querySelector<HTMLElement>("[data-first-field]") ?? content.current)?.focus();
            }}
            // Radix wraps the focus around only from the first button.
            onKeyDown={({ key, shiftKey, target, currentTarget }) =>
              key === "Tab" && shiftKey && target === currentTarget && currentTarget.querySelector("button")?.focus()
            }
            onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
            onEscapeKeyDown={(event) => event.isComposing && event.preventDefault()}
            onInteractOutside={(event) => event.preventDefault()}
          >
            <header>
              <div>
                <Radix.Title>{title}</Radix.Title>
                <Radix.Description className="muted">{description}</Radix.Description>
              </div>
              <IconButton label={t("common.close")} onClick={onClose} disabled={!onClose}>
                <X />
              </IconButton>
            </header>
            <div className={styles.body}>{children}</div>
            {footer && <footer>{footer}</footer>}
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}
