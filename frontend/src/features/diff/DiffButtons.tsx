import { Columns2, Ellipsis } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { Comparison } from "../../api/types";
import { explainDiff } from "../../commands/assistant";
import { diffCommands } from "../../commands/diff";
import { fileMenu } from "../../commands/files";
import { CommandIconButton } from "../../components/CommandButton";
import { chooseEncoding, useDiffOptions } from "../../state/diffOptions";
import { useShown } from "../../state/shown";
import { IconButton } from "../../ui/Button";
import { encodingItems } from "../../ui/encodings";
import { DropdownMenu } from "../../ui/Menu";

const useIsOfTwoCommits = () => useShown((selection) => Boolean(selection.base));

/** The assistant cannot explain a comparison of two commits. */
export const useExplain = ({ file, to }: Comparison) => (useIsOfTwoCommits() ? [] : [explainDiff([file.path], to)]);

/** The end of the diff's header. */
export function DiffButtons({ comparison }: { comparison: Comparison }) {
  const { t } = useTranslation();
  const { file, to } = comparison;
  const display = useDiffOptions();
  const explain = useExplain(comparison);
  const isDeleted = !useIsOfTwoCommits() && file.kind === "deleted";
  const encodings = {
    id: "diff.encoding",
    label: t("diff.encoding"),
    menu: [encodingItems((name) => chooseEncoding(file.path, name), "UTF-16LE", "UTF-16BE")],
  };
  return (
    <>
      <CommandIconButton
        command="diff.sideBySide"
        label={t("diff.options.sideBySide.on")}
        aria-pressed={display.sideBySide}
      >
        <Columns2 />
      </CommandIconButton>
      <DropdownMenu
        groups={[[...diffCommands(display), encodings], explain, ...fileMenu([file.path], to || undefined, isDeleted)]}
      >
        <IconButton label={t("diff.more")}>
          <Ellipsis />
        </IconButton>
      </DropdownMenu>
    </>
  );
}
