import { ChevronDown, ChevronRight, X } from "lucide-react";
import { useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import { useTree } from "../../api/files";
import { fileItems } from "../../commands/files";
import { Unloaded } from "../../components/Unloaded";
import { useBrowsing } from "../../state/selection";
import { Button } from "../../ui/Button";
import { Placeholder } from "../../ui/Feedback";
import { List } from "../../ui/List";
import { Pane } from "../../ui/Pane";
import { SearchField } from "../../ui/SearchField";
import { nodesOf } from "./tree";

export function TreePane({ commit }: { commit: string }) {
  const { t } = useTranslation();
  const browsing = useBrowsing();
  const query = useTree(commit);
  const [filter, setFilter] = useState("");
  const [toggled, setToggled] = useState(new Map<string, boolean>());
  const [cursor, setCursor] = useState<string>();
  const wanted = filter.trim().toLowerCase();
  const isOpen = (folder: string) =>
    wanted !== "" || (toggled.get(folder) ?? Boolean(browsing.path?.startsWith(`${folder}/`)));
  const nodes = useMemo(
    () => nodesOf(query.data?.filter((path) => path.toLowerCase().includes(wanted)) ?? [], isOpen),
    [query.data, wanted, toggled, browsing.path],
  );
  const selected = nodes.findIndex((node) => node.path === (cursor ?? browsing.path));
  const current = nodes[selected];
  const toggle = (folder: string, open = !isOpen(folder)) => setToggled(new Map(toggled).set(folder, open));

  function onSelect(index: number) {
    const node = nodes[index];
    setCursor(node?.isFolder ? node.path : undefined);
    if (!node || node.isFolder) return;
    // The folders that were open for the last file stay so, or the rows would move.
    setToggled(
      new Map([
        ...toggled,
        ...nodes.filter((other) => other.isFolder && !wanted).map((other) => [other.path, isOpen(other.path)] as const),
      ]),
    );
    useBrowsing.setState({ path: node.path });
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
        onMouseUp={({ button }) => node.isFolder && button === 0 && toggle(node.path)}
      >
        <Chevron size={14} className="muted" visibility={node.isFolder ? "visible" : "hidden"} />
        <bdi className="clip">{node.name}</bdi>
      </span>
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
      {!query.data ? (
        <Unloaded query={query} />
      ) : nodes.length === 0 ? (
        <Placeholder>{t("common.noMatch")}</Placeholder>
      ) : (
        <List
          label={t("files.title")}
          count={nodes.length}
          selected={selected}
          reveal={browsing}
          menu={
            current
              ? fileItems(current.path, browsing.commit).map((group, i) => (i === 1 ? group.slice(1) : group))
              : []
          }
          onSelect={onSelect}
          onActivate={() => current?.isFolder && toggle(current.path)}
          onKey={({ key }) => {
            const open = { ArrowRight: true, ArrowLeft: false }[key];
            if (open !== undefined && current?.isFolder) toggle(current.path, open);
            return open !== undefined;
          }}
          renderRow={renderRow}
        />
      )}
    </Pane>
  );
}
