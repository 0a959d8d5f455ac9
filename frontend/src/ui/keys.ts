import { isMac } from "../api/desktop";

const macSymbols: Record<string, string> = { Mod: "⌘", Shift: "⇧", Alt: "⌥", Enter: "↩" };

export const shownKeys = (keys: string) =>
  isMac ? keys.replace(/(\w+)\+?/g, (_, key: string) => macSymbols[key] ?? key) : keys.replace("Mod", "Ctrl");

/** The keys of an event, in the form of a shortcut. */
export function keysOf(event: Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "shiftKey" | "altKey">) {
  // A digit, or a letter on a keyboard that is not Latin, goes by its place.
  const byPlace = event.code.startsWith("Digit") || !/^[ -~]+$/.test(event.key);
  const key = byPlace ? event.code.replace(/^(Key|Digit)/, "") : event.key;
  const held = [(isMac ? event.metaKey : event.ctrlKey) && "Mod", event.altKey && "Alt", event.shiftKey && "Shift"];
  return [...held, key.length === 1 ? key.toUpperCase() : key].filter(Boolean).join("+");
}
