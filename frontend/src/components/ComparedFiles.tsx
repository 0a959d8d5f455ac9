import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Comparison } from "../api/types";
import { FileLabel } from "../ui/File";
import { List } from "../ui/List";
import styles from "./ComparedFiles.module.css";
import { ComparisonDiff } from "./StoredDiff";

interface Props<Item> {
  items: Item[];
  /** The path to show first. */
  initial?: string;
  renderDiff: (item: Item) => ReactNode;
}

/** A list of files beside the chosen one's diff, for a dialog. */
export function FilesAndDiff<Item extends Pick<Comparison, "file">>({ items, initial, renderDiff }: Props<Item>) {
  const { t } = useTranslation();
  const [chosen, setChosen] = useState(() => items.findIndex((item) => item.file.path === initial));
  const selected = items[chosen] ? chosen : 0;
  const item = items[selected];
  return (
    <div className={styles.frame}>
      <div className={styles.files}>
        <List
          label={t("approval.changedFiles")}
          count={items.length}
          selected={selected}
          onSelect={setChosen}
          renderRow={(index) => items[index] && <FileLabel file={items[index].file} />}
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
