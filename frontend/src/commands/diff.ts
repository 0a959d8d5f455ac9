import { t } from "i18next";
import type { DiffDisplay } from "../state/diffOptions";
import { useDiffOptions } from "../state/diffOptions";
import { focusOn, useLayout } from "../state/layout";
import type { Command } from "../ui/command";

function find() {
  const { view } = useLayout.getState();
  focusOn("find", { view: view === "files" || view === "review" ? view : "work", finding: true });
}

export function diffCommands(display: DiffDisplay): Command[] {
  const toggle = (option: keyof DiffDisplay, keys: string): Command => ({
    id: `diff.${option}`,
    label: t(`diff.options.${option}.${display[option] ? "off" : "on"}`),
    keys,
    run: () => useDiffOptions.setState({ [option]: !display[option] }),
  });
  return [
    toggle("sideBySide", "Mod+Shift+D"),
    { ...toggle("wrap", "Mod+Shift+L"), whyDisabled: display.sideBySide && t("why.sideBySide") },
    toggle("ignoreSpace", "Mod+Shift+W"),
    { id: "diff.find", label: t("diff.find"), keys: "Mod+F", run: find },
  ];
}
