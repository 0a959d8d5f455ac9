import { useTranslation } from "react-i18next";
import { useDiffOptions } from "../state/diffOptions";
import { focusOn, useLayout } from "../state/layout";
import type { MenuItem } from "../ui/Menu";

export function useDiffCommands(): MenuItem[] {
  const { t } = useTranslation();
  const options = useDiffOptions();
  const view = useLayout((layout) => (layout.view === "files" ? "files" : "work"));
  const toggle = (option: keyof typeof options, keys: string) => ({
    label: t(`diff.options.${option}.${options[option] ? "off" : "on"}`),
    keys,
    run: () => useDiffOptions.setState({ [option]: !options[option] }),
  });
  return [
    toggle("sideBySide", "Mod+Shift+D"),
    { ...toggle("wrap", "Mod+Shift+L"), disabled: options.sideBySide },
    toggle("ignoreSpace", "Mod+Shift+W"),
    { label: t("diff.find"), keys: "Mod+F", run: () => focusOn("find", { view, finding: true }) },
  ];
}
