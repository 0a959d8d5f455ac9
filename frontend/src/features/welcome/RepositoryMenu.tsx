import { ChevronDown, FolderGit2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useRecentRepositories } from "../../api/repositories";
import type { Repository } from "../../api/types";
import { Button } from "../../ui/Button";
import { splitPath } from "../../ui/File";
import { DropdownMenu } from "../../ui/Menu";
import { browse, open } from "./open";

export function RepositoryMenu({ current }: { current: Repository }) {
  const { t } = useTranslation();
  const others = (useRecentRepositories().data ?? [])
    .filter(({ path }) => path !== current.path)
    .map(({ path }) => ({ label: splitPath(path).name, hint: splitPath(path).folder, run: () => open(path) }));
  return (
    <DropdownMenu groups={[[{ label: t("welcome.open"), run: browse }], others]}>
      <Button look="quiet" title={current.path}>
        <FolderGit2 />
        <span className="clip strong">{current.name}</span>
        <ChevronDown size={14} className="muted" />
      </Button>
    </DropdownMenu>
  );
}
