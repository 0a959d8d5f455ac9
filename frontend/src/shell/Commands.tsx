import { Menu, Search } from "lucide-react";
import { useTranslation } from "react-i18next";
import { isMac } from "../api/desktop";
import { useCommand, useCommandTable } from "../commands/useCommand";
import { useLayout } from "../state/layout";
import { Button, IconButton } from "../ui/Button";
import { shownKeys } from "../ui/keys";
import { DropdownMenu } from "../ui/Menu";
import styles from "./Commands.module.css";
import { Palette } from "./Palette";
import { useMenuBar, useShortcuts } from "./useShortcuts";

/** The palette, the menu and the shortcuts. */
export function Commands() {
  const { t } = useTranslation();
  const table = useCommandTable();
  const palette = useCommand("app.palette");
  const isOpen = useLayout((layout) => layout.dialog === "palette");
  useShortcuts(table);
  useMenuBar(table);

  const submenus = table.map(({ id, title, commands }) => ({ id, label: title, menu: [commands] }));
  return (
    <>
      <Button className={`muted ${styles.opener}`} aria-label={palette.label} onClick={palette.run}>
        <Search size={14} />
        <span>{palette.label}</span>
        <span className="small">{palette.keys && shownKeys(palette.keys)}</span>
      </Button>
      {!isMac && (
        <DropdownMenu groups={[submenus]}>
          <IconButton label={t("commands.menu")}>
            <Menu />
          </IconButton>
        </DropdownMenu>
      )}
      {isOpen && <Palette table={table} />}
    </>
  );
}
