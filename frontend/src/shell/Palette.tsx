import { Command } from "cmdk";
import { Dialog } from "radix-ui";
import { useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { closeDialog } from "../state/layout";
import { shownKeys } from "../ui/keys";
import type { MenuItem } from "../ui/Menu";
import { ranked } from "../ui/ranking";
import styles from "./Palette.module.css";
import type { CommandGroup } from "./useCommands";

export function Palette({ groups }: { groups: CommandGroup[] }) {
  const { t } = useTranslation();
  const opener = useRef(document.activeElement);
  const chosen = useRef<MenuItem>(undefined);
  const [typed, setTyped] = useState("");
  const commands = groups.flatMap(({ title, items }) => items.map((item) => ({ item, name: item.label, hint: title })));
  // A command may move the focus, so it runs once the palette has given that back.
  function onClosed(event: Event) {
    event.preventDefault();
    if (opener.current instanceof HTMLElement) opener.current.focus();
    chosen.current?.run?.();
  }
  return (
    <Dialog.Root open onOpenChange={closeDialog}>
      <Dialog.Portal>
        <Dialog.Content
          className={styles.palette}
          aria-describedby={undefined}
          onCloseAutoFocus={onClosed}
          onEscapeKeyDown={(event) => event.isComposing && event.preventDefault()}
        >
          <Dialog.Title hidden>{t("commands.palette")}</Dialog.Title>
          <Command label={t("commands.palette")} shouldFilter={false} loop>
            <Command.Input placeholder={t("commands.palette")} value={typed} onValueChange={setTyped} />
            <Command.List label={t("commands.menu")}>
              <Command.Empty>{t("common.noMatch")}</Command.Empty>
              {ranked(commands, typed).map(({ item, hint: title }) => (
                <Command.Item
                  key={`${item.label} ${title}`}
                  value={`${item.label} ${title}`}
                  disabled={item.disabled}
                  onSelect={() => {
                    chosen.current = item;
                    closeDialog();
                  }}
                >
                  <span className="clip">{item.label}</span>
                  <span className="fill muted small">{title}</span>
                  {item.keys && <span className="muted small">{shownKeys(item.keys)}</span>}
                </Command.Item>
              ))}
            </Command.List>
          </Command>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
