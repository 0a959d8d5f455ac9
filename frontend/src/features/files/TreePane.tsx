import { ChevronDown, ChevronRight, X } from "lucide-react";
import { type KeyboardEvent, useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import { useTree } from "../../api/files";
import { copyPaths, openCommands, restoreCommand } from "../../commands/files";
import { Unloaded } from "../../components/Unloaded";
import { useBrowsing } from "../../state/selection";
import { Button } from "../../ui/Button";
import { Placeholder } from "../../ui/Feedback";
import { isPlainClick, List } from "../../ui/List";
import type { ListSelection } from "../../ui/listSelection";
import { Pane } from "../../ui/Pane";
import { SearchField } from "../../ui/SearchField";
import { useListSelection } from "../../ui/useListSelection";
import { nodesOf } from "./tree";

export function TreePane({ commit }: { commit: string }) {
  const { t } = useTranslation();
  const browsing = useBrowsing();
  const query = useTree(commit);
  const [filter, setFilter] = useState("");
  const [toggled, setToggled] = useState(new Map<string, boolean>());
  const [chosen, setChosen] = useState<ListSelection>();
  const wanted = filter.trim().toLowerCase();
  const isOpen = (folder: string) =>
    wanted !== "" || (toggled.get(folder) ?? Boolean(browsing.path?.startsWith(`${folder}/`)));
  const nodes = useMemo(
    () => nodesOf(query.data?.filter((path) => path.toLowerCase().includes(wanted)) ?? [], isOpen),
    [query.data, wanted, toggled, browsing.path],
  );
  const selection = useListSelection(nodes, {
    keyOf: (node) => node.path,
    fallback: nodes.find((node) => node.path === browsing.path),
    held: { value: chosen, onChange: choose },
  });
  const paths = selection.items.map((node) => node.path);
  const selectedFolders = selection.items.filter((node) => node.isFolder).map((node) => node.path);

  function setOpen(folders: string[], open: boolean) {
    const next = new Map(toggled);
    for (const folder of folders) next.set(folder, open);
    setToggled(next);
  }

  function choose(next: ListSelection) {
    setChosen(next);
    const node = nodes.find(({ path }) => path === next.current);
    if (!node || node.isFolder) return;
    // The folders that were open for the last file stay so, or the rows would move.
    if (!wanted) {
      const kept = new Map(toggled);
      for (const { path, isFolder } of nodes) {
        if (isFolder) kept.set(path, isOpen(path));
      }
      setToggled(kept);
    }
    useBrowsing.setState({ path: node.path });
  }

  function onKey({ key }: KeyboardEvent) {
    if (key !== "ArrowRight" && key !== "ArrowLeft") return false;
    setOpen(selectedFolders, key === "ArrowRight");
    return true;
  }

  function renderRow(index: number) {
    const node = nodes[index];
    if (!node) return null;
    const Chevron = isOpen(node.path) ? ChevronDown : ChevronRight;
    return (
      // biome-ignore lint/a11y/noStaticElementInteractions: the list handles the keyboard
      <span
        className="row fill"
        style={{ paddingLeft: 14 * node.depth, gap: 4, height: "100%" }}
        onMouseUp={(event) => node.isFolder && isPlainClick(event) && setOpen([node.path], !isOpen(node.path))}
      >
        <Chevron size={14} className="muted" visibility={node.isFolder ? "visible" : "hidden"} />
        <bdi className="clip">{node.name}</bdi>
      </span>
    );
  }

  function renderTree() {
    if (!query.data) return <Unloaded query={query} />;
    if (nodes.length === 0) return <Placeholder>{t("common.noMatch")}</Placeholder>;
    return (
      <List
        label={t("files.title")}
        count={nodes.length}
        selection={selection}
        reveal={browsing}
        menu={paths.length > 0 ? [openCommands(paths), [restoreCommand(paths, commit), copyPaths(paths)]] : []}
        onActivate={() => setOpen(selectedFolders, !selectedFolders.every(isOpen))}
        onKey={onKey}
        renderRow={renderRow}
      />
    );
  }

  const header = (
    <>
      <h2 className="fill">{t("files.title")}</h2>
      {browsing.commit && (
        <Button look="quiet" title={t("files.backToHead")} onClick={() => useBrowsing.setState({ commit: undefined })}>
          <code>{browsing.commit.slice(0, 7)}</code>
          <X size={14} />
        </Button>
      )}
    </>
  );
  return (
    <Pane label={t("files.title")} header={header} shaded>
      <SearchField name="files" label={t("files.find")} value={filter} onChange={setFilter} />
      {renderTree()}
    </Pane>
  );
}
