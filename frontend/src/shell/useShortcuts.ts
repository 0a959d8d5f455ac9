import { useEffect, useEffectEvent } from "react";
import { isMac, setMenuBar } from "../api/desktop";
import type { NativeMenu } from "../api/types";
import { runOrRefuse } from "../commands/run";
import type { CommandGroup } from "../commands/table";
import { commandsOf } from "../commands/table";
import { keysOf } from "../ui/keys";

/** These mean something else in a text, or belong to the form that has the focus. */
const keysOfText = ["Mod+Z", "Mod+Enter"];

const isInText = ({ target }: Event) =>
  target instanceof Element && target.closest("input:not([type=checkbox]), textarea, [contenteditable]") !== null;

const isCovered = () => document.querySelector("[role=dialog], [role=menu]") !== null;

export function useShortcuts(table: CommandGroup[]) {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.defaultPrevented || event.isComposing || event.repeat) return;
    const keys = keysOf(event);
    if (isInText(event) && keysOfText.includes(keys)) return;
    const command = commandsOf(table).find((other) => other.keys === keys);
    if (!command || isCovered()) return;
    event.preventDefault();
    runOrRefuse(command);
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}

const menuBarOf = (table: CommandGroup[]): NativeMenu[] =>
  table.map(({ title, commands }) => ({
    title,
    commands: commands.map(({ id, label, keys = "", whyDisabled }) => ({
      id,
      label,
      keys: keysOfText.includes(keys) ? "" : keys,
      disabled: Boolean(whyDisabled),
    })),
  }));

/** Keeps a Mac's menu bar in step with the table. */
export function useMenuBar(table: CommandGroup[]) {
  const choose = useEffectEvent((id: string) => {
    const command = commandsOf(table).find((other) => other.id === id);
    if (command && !isCovered()) runOrRefuse(command);
  });
  // As text, so that the bar is replaced only when it differs.
  const menuBar = isMac ? JSON.stringify(menuBarOf(table)) : undefined;
  useEffect(() => {
    if (menuBar) return setMenuBar(JSON.parse(menuBar), (id) => choose(id));
  }, [menuBar]);
}
