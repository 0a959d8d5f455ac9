import { t } from "i18next";
import { useSession } from "../api/call";
import {
  chooseFolder,
  cloneRepository,
  forgetRepository,
  initRepository,
  openRepository,
  protectRepository,
  relocateRepository,
  renameRepository,
} from "../api/repositories";
import type { KnownRepository } from "../api/types";
import { attempt, showFault } from "../state/activity";
import { askFor } from "../state/form";
import type { Command } from "../ui/command";
import { splitPath } from "../ui/File";

export const nameOf = ({ name, path }: Pick<KnownRepository, "name" | "path">) => name || splitPath(path).name;

export const open = (path: string) => attempt(t("welcome.opening"), (signal) => openRepository(path, signal));

async function add() {
  const path = await chooseFolder(t("welcome.chooseFolder"));
  if (path) await open(path);
}

const besideThisOne = () => splitPath(useSession.getState().repository?.path ?? "").folder || "~";

const clone = () =>
  askFor({
    title: t("repositories.cloneTitle"),
    description: t("repositories.cloneText"),
    questions: [
      { label: t("repositories.address") },
      { label: t("repositories.parent"), initial: besideThisOne(), isFolder: true },
      { label: t("repositories.folderName"), hint: t("repositories.folderNameHint"), optional: true },
    ],
    button: t("repositories.cloneButton"),
    async submit([url = "", parent = "", name = ""], _, signal) {
      const { path, problem } = await cloneRepository(url, parent, name, signal);
      await openRepository(path);
      if (problem) showFault(problem);
    },
  });

const init = () =>
  askFor({
    title: t("repositories.initTitle"),
    description: t("repositories.initText"),
    questions: [{ label: t("branches.folder"), isFolder: true }],
    button: t("common.create"),
    submit: async ([folder = ""]) => openRepository(await initRepository(folder)),
  });

export const addingCommands = (): Command[] => [
  { id: "repositories.open", label: t("welcome.open"), keys: "Mod+O", run: add },
  { id: "repositories.clone", label: t("repositories.clone"), keys: "Mod+Shift+O", run: clone },
  { id: "repositories.init", label: t("repositories.init"), keys: "Mod+N", run: init },
];

const rename = (known: KnownRepository) =>
  askFor({
    title: t("branches.renameTitle", { name: nameOf(known) }),
    description: t("repositories.renameText"),
    questions: [{ label: t("branches.name"), initial: nameOf(known), optional: true }],
    button: t("common.rename"),
    submit: ([name = ""]) => renameRepository(known.path, name),
  });

export const relocate = (known: Pick<KnownRepository, "name" | "path">) =>
  askFor({
    title: t("repositories.relocateTitle", { name: nameOf(known) }),
    description: t("repositories.relocateText", { path: known.path }),
    questions: [{ label: t("branches.folder"), isFolder: true }],
    button: t("settings.save"),
    submit: ([folder = ""]) => relocateRepository(known.path, folder.trim()),
  });

export const entryMenu = (known: KnownRepository): Command[][] => [
  [
    { id: "repositories.rename", label: t("repositories.rename"), run: () => rename(known) },
    { id: "repositories.relocate", label: t("repositories.relocate"), run: () => relocate(known) },
    {
      id: "repositories.protect",
      label: t(known.protected ? "repositories.unprotect" : "repositories.protect"),
      run: () => attempt(t("settings.saving"), () => protectRepository(known.path, !known.protected)),
    },
  ],
  [
    {
      id: "repositories.forget",
      label: t("repositories.forget"),
      run: () => attempt(t("settings.saving"), () => forgetRepository(known.path)),
    },
  ],
];
