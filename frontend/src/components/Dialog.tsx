import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ReactNode, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { useActivity } from "../state/activity";
import { Button, IconButton } from "../ui/Button";
import { narrowsSelection } from "../ui/List";
import { ActivityFault } from "./ActivityFault";
import styles from "./Dialog.module.css";

interface Props {
  title: string;
  description: string;
  width: number;
  /** Absent while the dialog must stay open. */
  onClose?: () => void;
  /** Makes Escape and the close button ask first, since closing would drop what the user has typed. */
  hasEdits?: boolean;
  footer?: ReactNode;
  children: ReactNode;
}

/** Whether an open dialog holds something that the user has typed. */
export const hasDialogEdits = () => document.querySelector("[role=dialog][data-edits]") !== null;

export function Dialog({ title, description, width, onClose, hasEdits, footer, children }: Props) {
  const { t } = useTranslation();
  const content = useRef<HTMLDivElement>(null);
  const [opener] = useState(document.activeElement);
  const [earlierFault] = useState(useActivity.getState().fault);
  // Set while the dialog asks whether to close, to where the user was typing.
  const [asking, setAsking] = useState<{ focused: Element | null }>();
  if (asking && !(hasEdits && onClose)) setAsking(undefined);

  function requestClose() {
    if (!hasEdits) onClose?.();
    else if (!asking) setAsking({ focused: document.activeElement });
  }

  function keepEditing() {
    if (asking?.focused instanceof HTMLElement) asking.focused.focus();
    setAsking(undefined);
  }

  return (
    <Radix.Root open onOpenChange={asking ? keepEditing : requestClose}>
      <Radix.Portal>
        <Radix.Overlay className={styles.backdrop}>
          <Radix.Content
            ref={content}
            className={styles.dialog}
            style={{ width }}
            data-edits={hasEdits || undefined}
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
            onEscapeKeyDown={(event) => (event.isComposing || narrowsSelection(event)) && event.preventDefault()}
            onInteractOutside={(event) => event.preventDefault()}
          >
            <header>
              <div>
                <Radix.Title>{title}</Radix.Title>
                <Radix.Description className="muted">{description}</Radix.Description>
              </div>
              <IconButton label={t("common.close")} onClick={requestClose} disabled={!onClose}>
                <X />
              </IconButton>
            </header>
            <div className={styles.body}>{children}</div>
            <div className={styles.fault}>
              <ActivityFault except={earlierFault} />
            </div>
            {asking && onClose ? (
              <DiscardQuestion onKeep={keepEditing} onDiscard={onClose} />
            ) : (
              footer && <footer>{footer}</footer>
            )}
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

function DiscardQuestion({ onKeep, onDiscard }: { onKeep: () => void; onDiscard: () => void }) {
  const { t } = useTranslation();
  return (
    <footer className={styles.question}>
      <p className="fill strong" role="alert">
        {t("common.discardQuestion")}
      </p>
      <Button onClick={onDiscard}>{t("common.discardEdits")}</Button>
      <Button look="primary" autoFocus onClick={onKeep}>
        {t("common.keepEditing")}
      </Button>
    </footer>
  );
}
