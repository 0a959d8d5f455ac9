/** Why something cannot be done now, as a sentence. It is falsy if it can, so that `isMerge && t("…")` is one. */
export type WhyDisabled = string | false | undefined;

/** Something that the user can ask for. The palette, the menus, the buttons and the keys all take this form. */
export interface Command {
  /** The same in every language and every state, such as "sync.pull". */
  id: string;
  label: string;
  hint?: string;
  /** Its shortcut, such as "Mod+Shift+F". */
  keys?: string;
  /** The only way to disable a command, so that none is disabled without saying why. */
  whyDisabled?: WhyDisabled;
  dangerous?: boolean;
  run: () => void;
}

export interface Submenu {
  id: string;
  label: string;
  menu: MenuItem[][];
}

export type MenuItem = Command | Submenu;

/** Disables all the commands for one reason, which comes before any of their own. */
export const disableAll = (commands: Command[], reason: WhyDisabled): Command[] =>
  reason ? commands.map((command) => ({ ...command, whyDisabled: reason })) : commands;
