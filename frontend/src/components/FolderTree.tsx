import { type KeyboardEvent, type ReactNode, useMemo, useState } from "react";
import { Fold } from "../ui/Fold";
import { isPlainClick } from "../ui/List";
import { type TreeRow, treeOf } from "../ui/tree";

/** The rows of some files in folders that the user can fold. */
export function useFolders<File extends { path: string }>(files: File[]) {
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  const isOpen = (folder: string) => !folded.has(folder);
  const rows = useMemo(() => treeOf(files, { pathOf: (file) => file.path, isOpen }), [files, folded]);

  function setOpen(folder: string, open: boolean) {
    const next = new Set(folded);
    if (open) next.delete(folder);
    else next.add(folder);
    setFolded(next);
  }

  function onKey({ key }: KeyboardEvent, current?: TreeRow<File>) {
    if (!current || current.item || (key !== "ArrowLeft" && key !== "ArrowRight")) return false;
    setOpen(current.path, key === "ArrowRight");
    return true;
  }

  return { rows, isOpen, setOpen, onKey };
}

interface Props<File> {
  row?: TreeRow<File>;
  folders: Pick<ReturnType<typeof useFolders>, "isOpen" | "setOpen">;
  /** `name` is the part of its path that the rows above do not say. */
  renderFile: (file: File, name: string) => ReactNode;
}

export function TreeRowLabel<File>({ row, folders: { isOpen, setOpen }, renderFile }: Props<File>) {
  if (!row) return null;
  const { item, name, depth, path } = row;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the list handles the keyboard
    <span
      className="row fill"
      style={{ paddingLeft: 12 * depth, height: "100%", gap: 6 }}
      onMouseUp={(event) => !item && isPlainClick(event) && setOpen(path, !isOpen(path))}
    >
      {item ? (
        renderFile(item, name)
      ) : (
        <>
          <Fold isOpen={isOpen(path)} size={12} />
          <bdi className="clip muted">{name}</bdi>
        </>
      )}
    </span>
  );
}
