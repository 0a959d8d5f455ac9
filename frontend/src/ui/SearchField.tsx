import { X } from "lucide-react";
import type { KeyboardEvent, ReactNode } from "react";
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
  onClose?: () => void;
  children?: ReactNode;
}

export function SearchField({ name, label, icon, onEnter, onClose, children, ...props }: Props) {
  const { t } = useTranslation();
  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    const leave = () =>
      event.currentTarget.closest("section, nav")?.querySelector<HTMLElement>("[role=grid], figure")?.focus();
    if (event.nativeEvent.isComposing) return;
    if (isEnter(event) && onEnter) onEnter(event);
    else if (isEnter(event) || ["ArrowDown", "Escape"].includes(event.key)) leave();
    if (event.key === "Escape") onClose?.();
  }
  return (
    <Bar>
      {icon}
      <Input data-focus={name} aria-label={label} placeholder={label} onKeyDown={onKeyDown} {...props} />
      {children}
      {onClose && (
        <IconButton label={t("common.close")} onClick={onClose}>
          <X size={14} />
        </IconButton>
      )}
    </Bar>
  );
}
