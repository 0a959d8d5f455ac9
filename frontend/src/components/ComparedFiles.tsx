import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useCommit } from "../api/history";
import type { Comparison } from "../api/types";
import { FileLabel } from "../ui/File";
import { List } from "../ui/List";
import { useListSelection } from "../ui/useListSelection";
import styles from "./ComparedFiles.module.css";
import { ComparisonDiff } from "./StoredDiff";
import { Unloaded } from "./Unloaded";

interface Props<Item> {
  items: Item[];
  /** The path to show first. */
  initial?: string;
  renderDiff: (item: Item) => ReactNode;
  /** Stands before each file's name. */
  renderBox?: (item: Item) => ReactNode;
  /** The space bar, on the selected files. */
  onToggle?: (items: Item[]) => void;
}

/** A list of files beside the chosen one's diff, for a dialog. */
export function FilesAndDiff<Item extends Pick<Comparison, "file">>(props: Props<Item>) {
  const { items, initial, renderDiff, renderBox, onToggle } = props;
  const { t } = useTranslation();
  const selection = useListSelection(items, {
    // A stash can have one path twice, as deleted and as untracked.
    keyOf: ({ file }) => `${file.kind} ${file.path}`,
    fallback: items.find(({ file }) => file.path === initial) ?? items[0],
  });
  const item = selection.current;
  return (
    <div className={styles.frame}>
      <div className={styles.files}>
        <List
          label={t("approval.changedFiles")}
          count={items.length}
          selection={selection}
          onToggle={onToggle && (() => onToggle(selection.items))}
          renderRow={(index) =>
            items[index] && (
              <>
                {renderBox?.(items[index])}
                <FileLabel file={items[index].file} />
              </>
            )
          }
        />
      </div>
      <div className={styles.diff} key={item?.file.path}>
        {item && renderDiff(item)}
      </div>
    </div>
  );
}

export const ComparedFiles = ({ items }: { items: Comparison[] }) => (
  <FilesAndDiff items={items} renderDiff={(item) => <ComparisonDiff {...item} />} />
);

/** What one commit changed. */
export function CommitFiles({ id }: { id: string }) {
  const query = useCommit(id);
  if (!query.data) {
    return (
      <div className={styles.frame}>
        <Unloaded query={query} />
      </div>
    );
  }
  const from = query.data.commit.parents[0] ?? "";
  return <ComparedFiles key={id} items={query.data.files.map((file) => ({ file, from, to: id }))} />;
}
