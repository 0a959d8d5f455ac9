import { useTranslation } from "react-i18next";
import { operate } from "../../commands/operate";
import { whyNotOneFile } from "../../commands/reasons";
import { runOrRefuse } from "../../commands/run";
import { Button } from "../../ui/Button";
import { FileName } from "../../ui/File";
import { List, rowHeight } from "../../ui/List";
import { useListSelection } from "../../ui/useListSelection";
import styles from "./Conflicts.module.css";

interface Props {
  paths: string[];
  nameOf: (path: string) => string;
  onReopen: (path: string) => void;
}

const maxRows = 6;

/** The files that have been resolved at this stop, each of which can be put back in conflict. */
export function ResolvedFiles({ paths, nameOf, onReopen }: Props) {
  const { t } = useTranslation();
  const selection = useListSelection(paths, { keyOf: (path) => path });

  function reopen(index: number) {
    const path = paths[index] ?? "";
    onReopen(path);
    void operate({ action: "unresolve", path });
  }

  function renderRow(index: number) {
    const name = nameOf(paths[index] ?? "");
    return (
      <>
        <FileName path={name} />
        <Button look="quiet" aria-label={t("conflicts.reopenFile", { path: name })} onClick={() => reopen(index)}>
          {t("conflicts.reopen")}
        </Button>
      </>
    );
  }

  return (
    <>
      <h3 className={`muted small ${styles.resolvedTitle}`}>{t("conflicts.resolved")}</h3>
      <div className={styles.resolved} style={{ height: Math.min(paths.length, maxRows) * rowHeight }}>
        <List
          label={t("conflicts.resolvedFiles")}
          count={paths.length}
          selection={selection}
          onActivate={() =>
            runOrRefuse({ whyDisabled: whyNotOneFile(selection.items), run: () => reopen(selection.index) })
          }
          renderRow={renderRow}
        />
      </div>
    </>
  );
}
