import { t } from "i18next";
import { Check, FolderGit2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useSession } from "../../api/call";
import { useRecentRepositories } from "../../api/repositories";
import type { KnownRepository, Repository } from "../../api/types";
import { addingCommands, entryMenu, nameOf, open, relocate } from "../../commands/repositoryList";
import { Picker, PickerButton } from "../../components/Picker";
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
  if (!known.protected) return "";
  return t(known.failing ? "repositories.failing" : "repositories.protected");
}

export function RepositoryList() {
  const { t } = useTranslation();
  const query = useRecentRepositories();
  const current = useSession((session) => session.repository?.path);
  const rows = query.data?.map((known) => ({
    key: known.path,
    icon: known.path === current ? <Check /> : <FolderGit2 />,
    name: nameOf(known),
    hint: known.name ? known.path : splitPath(known.path).folder,
    facts: factsOf(known),
    open: () => (known.missing ? relocate(known) : open(known.path)),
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
