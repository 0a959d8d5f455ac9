import { t } from "i18next";
import { Check, FolderGit2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useSession } from "../../api/call";
import { useMissingProjects } from "../../api/projects";
import { useRecentRepositories } from "../../api/repositories";
import type { KnownRepository, Repository } from "../../api/types";
import { addingCommands, entryMenu, nameOf, open, relocate } from "../../commands/repositoryList";
import { Picker, PickerButton } from "../../components/Picker";
import { askToRevive } from "../../state/revival";
import { splitPath } from "../../ui/File";

export function RepositoryPicker({ current }: { current: Repository }) {
  const { t } = useTranslation();
  const known = useRecentRepositories().data?.find(({ path }) => path === current.path);
  return (
    <PickerButton name="repositories" label={t("repositories.title")} title={current.path} picker={<RepositoryList />}>
      <FolderGit2 />
      <span className="clip strong">{nameOf(known ?? current)}</span>
    </PickerButton>
  );
}

function factsOf(known: KnownRepository) {
  if (known.missing) return t("branches.missing");
  if (!known.protected) return t("repositories.off");
  return known.failing ? t("repositories.failing") : "";
}

export function RepositoryList() {
  const { t } = useTranslation();
  const query = useRecentRepositories();
  const current = useSession((session) => session.repository?.path);
  const missing = useMissingProjects().data;

  function findOrRevive(known: KnownRepository) {
    const kept = missing?.find(({ path }) => path === known.path);
    return kept ? askToRevive(kept) : relocate(known);
  }

  const rows = query.data?.map((known) => ({
    key: known.path,
    icon: known.path === current ? <Check /> : <FolderGit2 />,
    name: nameOf(known),
    hint: known.name ? known.path : splitPath(known.path).folder,
    facts: factsOf(known),
    open: () => (known.missing ? findOrRevive(known) : open(known.path)),
    menu: entryMenu(known),
  }));
  const none = t(rows?.length ? "common.noMatch" : "repositories.none");
  return (
    <Picker
      label={t("repositories.title")}
      prompt={t("repositories.find")}
      query={query}
      rows={rows}
      none={none}
      actions={addingCommands}
    />
  );
}
