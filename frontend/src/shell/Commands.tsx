import { Menu, Search } from "lucide-react";
import { useEffect, useEffectEvent } from "react";
import { useTranslation } from "react-i18next";
import { isMac, setMenuBar } from "../api/desktop";
import { show, useLayout } from "../state/layout";
import { Button, IconButton } from "../ui/Button";
import { keysOf, shownKeys } from "../ui/keys";
import { DropdownMenu, type MenuItem } from "../ui/Menu";
import styles from "./Commands.module.css";
import { Palette } from "./Palette";
import { type CommandGroup, useCommands, useGeneralCommands } from "./useCommands";

export const RepositoryCommands = () => <Commands groups={useCommands()} />;

export const WelcomeCommands = () => <Commands groups={[useGeneralCommands()]} />;

/** These mean something else in a text, or belong to the form that has the focus. */
const keysOfText = ["Mod+Z", "Mod+Enter"];

/** The palette, the menu and the shortcuts, which all offer the same commands. */
function Commands({ groups }: { groups: CommandGroup[] }) {
  const { t } = useTranslation();
  const isOpen = useLayout((layout) => layout.dialog === "palette");
  const run = useEffectEvent((matches: (item: MenuItem) => boolean) => {
    const item = groups.flatMap((group) => group.items).find(matches);
    const isFree = item && !document.querySelector("[role=dialog], [role=menu]");
    if (isFree && !item.disabled) item.run?.();
    return Boolean(isFree);
  });
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const keys = keysOf(event);
      const isInText =
        event.target instanceof Element &&
        event.target.closest("input:not([type=checkbox]), textarea, [contenteditable]");
      if (event.defaultPrevented || event.isComposing || event.repeat || (isInText && keysOfText.includes(keys)))
        return;
      if (run((item) => item.keys === keys)) event.preventDefault();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);

  const menuBar = JSON.stringify(
    groups.map(({ title, items }) => ({
      title,
      commands: items.map(({ label, keys = "", disabled = false }) => ({
        label,
        keys: keysOfText.includes(keys) ? "" : keys,
        disabled,
      })),
    })),
  );
  useEffect(
    () => (isMac ? setMenuBar(JSON.parse(menuBar), (label) => run((item) => item.label === label)) : undefined),
    [menuBar],
  );

  return (
    <>
      <Button
        className={`muted ${styles.opener}`}
        aria-label={t("commands.palette")}
        onClick={() => show({ dialog: "palette" })}
      >
        <Search size={14} />
        <span>{t("commands.palette")}</span>
        <span className="small">{shownKeys("Mod+K")}</span>
      </Button>
      {!isMac && (
        <DropdownMenu groups={[groups.map(({ title, items }) => ({ label: title, menu: [items] }))]}>
          <IconButton label={t("commands.menu")}>
            <Menu />
          </IconButton>
        </DropdownMenu>
      )}
      {isOpen && <Palette groups={groups} />}
    </>
  );
}
