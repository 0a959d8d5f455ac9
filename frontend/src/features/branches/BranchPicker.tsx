import { Check, Cloud, FolderGit2, GitBranch, Tag } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useStatus } from "../../api/changes";
import { fullName, useRefs, useWorktrees } from "../../api/refs";
import { useAgents } from "../../api/review";
import { useSync } from "../../api/sync";
import type { Worktree } from "../../api/types";
import { newBranch, newRefCommands, refMenu, switchTo } from "../../commands/refs";
import { openWorktree, worktreeMenu } from "../../commands/worktrees";
import { Picker, PickerButton, type PickerRow } from "../../components/Picker";
import { shortAge } from "../../locales/time";
import { splitPath } from "../../ui/File";
import { useNow } from "../../ui/useNow";

export function BranchPicker() {
  const { t } = useTranslation();
  const status = useStatus().data;
  if (!status) return null;
  return (
    <PickerButton name="branches" label={t("branches.title")} picker={<Choices branch={status.branch || "HEAD"} />}>
      <GitBranch />
      <span className="clip">{status.branch || t("shell.detached", { id: status.head.slice(0, 7) })}</span>
    </PickerButton>
  );
}

const icons = { branch: <GitBranch />, remote: <Cloud />, tag: <Tag /> };

function useRows(branch: string) {
  const { t } = useTranslation();
  const now = useNow();
  const refs = useRefs();
  const agents = useAgents();
  const remotes = useSync().data?.sync.remotes ?? [];
  const worktrees = (useWorktrees().data ?? []).filter((worktree) => !worktree.current);

  function ofRef(ref: NonNullable<typeof refs.data>[number]): PickerRow {
    const isCurrent = ref.kind === "branch" && ref.name === branch;
    return {
      key: fullName(ref),
      icon: isCurrent ? <Check /> : icons[ref.kind],
      name: ref.name,
      facts: [
        ref.ahead && `↑${ref.ahead}`,
        ref.behind && `↓${ref.behind}`,
        ref.upstreamGone && t("branches.gone"),
        shortAge(ref.time, now),
      ]
        .filter(Boolean)
        .join(" · "),
      open: () => isCurrent || switchTo(ref),
      // There can be thousands of rows, and only those in view need a menu.
      get menu() {
        return refMenu(ref, branch, remotes);
      },
    };
  }

  function ofWorktree(worktree: Worktree): PickerRow {
    const { folder, name } = splitPath(worktree.path);
    return {
      key: worktree.path,
      icon: <FolderGit2 />,
      name,
      hint: worktree.missing ? t("branches.missing") : folder,
      open: () => openWorktree(worktree.path),
      menu: worktreeMenu(worktree, agents),
    };
  }

  const of = (kind: string) => (refs.data ?? []).filter((ref) => ref.kind === kind).map(ofRef);
  return {
    query: refs,
    rows: refs.data && [...of("branch"), ...worktrees.map(ofWorktree), ...of("remote"), ...of("tag")],
  };
}

function Choices({ branch }: { branch: string }) {
  const { t } = useTranslation();
  return (
    <Picker
      label={t("branches.title")}
      prompt={t("branches.filter")}
      none={t("branches.none")}
      onNone={(typed) => newBranch({ target: "", name: branch }, typed)}
      actions={(typed) => newRefCommands(branch, typed)}
      {...useRows(branch)}
    />
  );
}
