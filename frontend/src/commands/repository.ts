import { t } from "i18next";
import { askForIdentity } from "../state/identity";
import type { Command, WhyDisabled } from "../ui/command";
import { endBisectCommand } from "./bisect";
import type { CommandContext } from "./context";
import { openCommand } from "./files";
import { preview } from "./operate";
import { pausedCommands } from "./paused";
import { applyPatchCommand } from "./surgery";
import { manageRemotes, syncCommand, transferMenu } from "./sync";
import { askToSavePoint, purgeCommand } from "./timeline";

function whyNoUndo({ canUndo }: CommandContext): WhyDisabled {
  if (canUndo === undefined) return t("why.notRead");
  return !canUndo && t("why.nothingToUndo");
}

/** The commands on the open repository as a whole. */
export const repositoryCommands = (context: CommandContext): Command[] => [
  {
    id: "operation.undo",
    label: t("commands.undo"),
    keys: "Mod+Z",
    whyDisabled: whyNoUndo(context),
    run: () => preview({ action: "undo" }),
  },
  {
    id: "timeline.save",
    label: `${t("timeline.saveTitle")}…`,
    run: askToSavePoint,
  },
  purgeCommand(),
  syncCommand(context),
  ...transferMenu(context).flat(),
  ...pausedCommands(context),
  endBisectCommand(context.bisect),
  applyPatchCommand(),
  manageRemotes(),
  {
    id: "identity.set",
    label: t("identity.open"),
    run: askForIdentity,
  },
  {
    id: "submodules.update",
    label: t("commands.updateSubmodules"),
    run: () => preview({ action: "submodule_update" }),
  },
  { ...openCommand("editor"), keys: "Mod+Shift+E" },
  { ...openCommand("terminal"), keys: "Mod+Shift+T" },
  openCommand("folder"),
];
