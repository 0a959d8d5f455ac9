import { Check, ChevronDown, Cloud, Ellipsis, FolderGit2, GitBranch, Tag } from "lucide-react";
import { Popover } from "radix-ui";
import { type ReactNode, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { useStatus } from "../../api/changes";
import { type NamedRef, useRefs, useWorktrees } from "../../api/refs";
import { openRepository } from "../../api/repositories";
import { useSync } from "../../api/sync";
import type { Worktree } from "../../api/types";
import { attempt } from "../../ui/activity";
import { Button, IconButton } from "../../ui/Button";
import { Placeholder, Unloaded } from "../../ui/Feedback";
import { splitPath } from "../../ui/File";
import { Input, isEnter } from "../../ui/Form";
import { List, rowHeight } from "../../ui/List";
import { DropdownMenu, type MenuItem } from "../../ui/Menu";
import { preview } from "../../ui/operate";
import { newBranch, newTag, newWorktree, refMenu, switchTo } from "../../ui/refActions";
import styles from "./Branches.module.css";

export function BranchPicker() {
  const { t } = useTranslation();
  const [isOpen, setOpen] = useState(false);
  const status = useStatus().data;
  if (!status) return null;
  return (
    <Popover.Root open={isOpen} onOpenChange={setOpen}>
      <Popover.Trigger asChild>
        <Button look="quiet" aria-description={t("branches.title")}>
          <GitBranch />
          <span className="clip">{status.branch || t("shell.detached", { id: status.head.slice(0, 7) })}</span>
          <ChevronDown size={14} className="muted" />
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content className={styles.picker} align="start" sideOffset={4} aria-label={t("branches.title")}>
          <Choices branch={status.branch || "HEAD"} close={() => setOpen(false)} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

interface Row {
  icon: ReactNode;
  name: string;
  hint?: string;
  open: () => void;
  menu: MenuItem[][];
}

const icons = { branch: <GitBranch />, remote: <Cloud />, tag: <Tag /> };
const visibleRows = 12;

function useRows(branch: string) {
  const { t } = useTranslation();
  const refs = useRefs();
  const remotes = useSync().data?.sync.remotes ?? [];
  const worktrees = (useWorktrees().data ?? []).filter((worktree) => !worktree.current);

  function ofRef(ref: NamedRef): Row {
    const isCurrent = ref.kind === "branch" && ref.name === branch;
    return {
      icon: isCurrent ? <Check /> : icons[ref.kind],
      name: ref.name,
      open: () => isCurrent || switchTo(ref),
      // There can be thousands of rows, and only those in view need a menu.
      get menu() {
        return refMenu(ref, branch, remotes);
      },
    };
  }

  function ofWorktree({ path, missing, main }: Worktree): Row {
    const open = () => attempt(t("welcome.opening"), (signal) => openRepository(path, signal));
    const remove = () => preview({ action: "worktree_remove", path });
    return {
      icon: <FolderGit2 />,
      name: splitPath(path).name,
      hint: missing ? t("branches.missing") : splitPath(path).folder,
      open,
      menu: [
        [{ label: t("branches.openWorktree"), disabled: missing, run: open }],
        main ? [] : [{ label: t("branches.removeWorktree"), dangerous: true, run: remove }],
      ],
    };
  }

  const of = (...kinds: string[]) => (refs.data ?? []).filter((ref) => kinds.includes(ref.kind)).map(ofRef);
  return { query: refs, rows: [...of("branch"), ...worktrees.map(ofWorktree), ...of("remote", "tag")] };
}

function Choices({ branch, close }: { branch: string; close: () => void }) {
  const { t } = useTranslation();
  const [filter, setFilter] = useState("");
  const [selected, setSelected] = useState(0);
  const list = useRef<HTMLDivElement>(null);
  const { query, rows: all } = useRows(branch);
  const wanted = filter.trim().toLowerCase();
  const rows = all.filter((row) => row.name.toLowerCase().includes(wanted));
  const here = { target: "", name: branch };

  const closing = (run?: () => void) => () => {
    close();
    run?.();
  };
  const menuOf = (row?: Row) => row?.menu.map((group) => group.map((item) => ({ ...item, run: closing(item.run) })));
  const activate = (index: number) => closing(rows[index]?.open ?? (() => newBranch(here, filter.trim())))();

  function renderRow(index: number) {
    const row = rows[index];
    return (
      row && (
        <>
          <button type="button" tabIndex={-1} className={styles.name} onClick={() => activate(index)}>
            {row.icon}
            <span className="clip">{row.name}</span>
            <span className="fill muted small">{row.hint}</span>
          </button>
          <DropdownMenu groups={menuOf(row) ?? []}>
            <IconButton tabIndex={index === selected ? 0 : -1} label={t("branches.actions", { name: row.name })}>
              <Ellipsis />
            </IconButton>
          </DropdownMenu>
        </>
      )
    );
  }

  return (
    <>
      <header>
        <Input
          aria-label={t("branches.filter")}
          placeholder={t("branches.filter")}
          value={filter}
          onChange={(text) => {
            setFilter(text);
            setSelected(0);
          }}
          onKeyDown={(event) => {
            if (isEnter(event) && query.data) activate(selected);
            else if (event.key === "ArrowDown") list.current?.querySelector<HTMLElement>("[role=grid]")?.focus();
          }}
        />
      </header>
      <div
        ref={list}
        className={styles.rows}
        style={{ height: Math.max(3, Math.min(all.length, visibleRows)) * rowHeight }}
      >
        {!query.data ? (
          <Unloaded query={query} />
        ) : rows.length === 0 ? (
          <Placeholder>{t("branches.none")}</Placeholder>
        ) : (
          <List
            label={t("branches.title")}
            count={rows.length}
            selected={selected}
            onSelect={setSelected}
            onActivate={activate}
            renderRow={renderRow}
            menu={menuOf(rows[selected])}
          />
        )}
      </div>
      <footer>
        <Button onClick={closing(() => newBranch(here, filter.trim()))}>{t("branches.new")}…</Button>
        <Button onClick={closing(() => newTag(here))}>{t("branches.newTag")}…</Button>
        <Button onClick={closing(() => newWorktree())}>{t("branches.newWorktree")}…</Button>
      </footer>
    </>
  );
}
