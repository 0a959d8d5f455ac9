import { t } from "i18next";
import { quit } from "../api/desktop";
import { setLanguage, setTheme } from "../api/settings";
import { languages } from "../locales/i18n";
import { attempt } from "../state/activity";
import { show, showSettings } from "../state/layout";
import type { Command } from "../ui/command";
import { addingCommands } from "./repositoryList";

const save = (change: () => Promise<unknown>) => attempt(t("settings.saving"), change);

const themeCommands = (): Command[] =>
  (["light", "dark", "system"] as const).map((theme) => ({
    id: `theme.${theme}`,
    label: t("commands.theme", { name: t(`settings.themes.${theme}`) }),
    run: () => save(() => setTheme(theme)),
  }));

const languageCommands = (): Command[] =>
  Object.entries(languages).map(([tag, name]) => ({
    id: `language.${tag}`,
    label: t("commands.language", { name }),
    run: () => save(() => setLanguage(tag)),
  }));

/** The commands that are there with no repository too. */
export const generalCommands = (hasRepository: boolean, ofTabs: Command[]): Command[] => [
  ...addingCommands(),
  {
    id: "repositories.switch",
    label: t("commands.switchRepository"),
    keys: "Mod+T",
    whyDisabled: !hasRepository && t("why.noRepository"),
    run: () => show({ dialog: "repositories" }),
  },
  ...ofTabs,
  {
    id: "app.palette",
    label: t("commands.palette"),
    keys: "Mod+K",
    run: () => show({ dialog: "palette" }),
  },
  {
    id: "app.settings",
    label: `${t("settings.title")}…`,
    keys: "Mod+,",
    run: () => showSettings("general"),
  },
  ...themeCommands(),
  ...languageCommands(),
  {
    id: "app.quit",
    label: t("commands.quit"),
    keys: "Mod+Q",
    run: quit,
  },
];
