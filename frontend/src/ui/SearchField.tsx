import { X } from "lucide-react";
import type { FocusEvent, KeyboardEvent, ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { IconButton } from "./Button";
import { Input, isEnter } from "./Form";
import { Bar } from "./Pane";

interface Props {
  /** Its `data-focus`. */
  name: string;
  label: string;
  icon?: ReactNode;
  value: string;
  onChange: (text: string) => void;
  /** By default, Enter goes on to the pane's list, as Down does. */
  onEnter?: (event: KeyboardEvent) => void;
  onFocus?: (event: FocusEvent<HTMLInputElement>) => void;
  onClose?: () => void;
  children?: ReactNode;
}

/** Moves the keyboard from a part of the bar to what is below that. */
function leave(part: HTMLElement) {
  const lists = part.closest("section, nav")?.querySelectorAll<HTMLElement>("[role=grid], figure") ?? [];
  [...lists].find((list) => part.compareDocumentPosition(list) & Node.DOCUMENT_POSITION_FOLLOWING)?.focus();
}

export function SearchField({ name, label, icon, onEnter, onClose, children, ...props }: Props) {
  const { t } = useTranslation();
  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    if (event.nativeEvent.isComposing) return;
    if (isEnter(event) && onEnter) onEnter(event);
    else if (isEnter(event) || ["ArrowDown", "Escape"].includes(event.key)) leave(event.currentTarget);
    if (event.key === "Escape") onClose?.();
  }
  return (
    <Bar>
      {icon}
      <Input data-focus={name} aria-label={label} placeholder={label} onKeyDown={onKeyDown} {...props} />
      {children}
      {onClose && (
        <IconButton
          label={t("common.close")}
          onClick={(event) => {
            leave(event.currentTarget);
            onClose();
          }}
        >
          <X size={14} />
        </IconButton>
      )}
    </Bar>
  );
}
