import { Command as Cmdk } from "cmdk";
import { Dialog } from "radix-ui";
import { useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import type { CommandGroup } from "../commands/table";
import { closeDialog } from "../state/layout";
import type { Command } from "../ui/command";
import { shownKeys } from "../ui/keys";
import { ranked } from "../ui/ranking";
import styles from "./Palette.module.css";

export function Palette({ table }: { table: CommandGroup[] }) {
  const { t } = useTranslation();
  const opener = useRef(document.activeElement);
  const chosen = useRef<Command>(undefined);
  const [typed, setTyped] = useState("");
  const entries = table.flatMap(({ title, commands }) =>
    commands.map((command) => ({ command, name: command.label, hint: title })),
  );

  // A command may move the focus, so it runs once the palette has given that back.
  function onClosed(event: Event) {
    event.preventDefault();
    if (opener.current instanceof HTMLElement) opener.current.focus();
    chosen.current?.run();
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
          <Cmdk label={t("commands.palette")} shouldFilter={false} loop>
            <Cmdk.Input placeholder={t("commands.palette")} value={typed} onValueChange={setTyped} />
            <Cmdk.List label={t("commands.menu")}>
              <Cmdk.Empty>{t("common.noMatch")}</Cmdk.Empty>
              {ranked(entries, typed).map(({ command, hint: title }) => (
                <Cmdk.Item
                  key={command.id}
                  value={command.id}
                  disabled={Boolean(command.whyDisabled)}
                  aria-description={command.whyDisabled || undefined}
                  onSelect={() => {
                    chosen.current = command;
                    closeDialog();
                  }}
                >
                  <span className={`clip ${styles.label}`}>{command.label}</span>
                  <span className={`fill muted small ${styles.label}`}>{title}</span>
                  {command.whyDisabled && (
                    <span className="clip muted small" aria-hidden>
                      {command.whyDisabled}
                    </span>
                  )}
                  {command.keys && <span className="muted small">{shownKeys(command.keys)}</span>}
                </Cmdk.Item>
              ))}
            </Cmdk.List>
          </Cmdk>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
