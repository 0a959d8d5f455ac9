import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { Comparison } from "../api/types";
import { named } from "../locales/i18n";
import styles from "./File.module.css";

export function splitPath(path: string) {
  const slash = Math.max(path.lastIndexOf("/"), /^[a-z]:\\/i.test(path) ? path.lastIndexOf("\\") : -1);
  return { folder: path.slice(0, Math.max(slash, 0)), name: path.slice(slash + 1) };
}

/** A file's name, and then its folder. */
export function FileName({ path, title }: { path: string; title?: string }) {
  const { folder, name } = splitPath(path);
  return (
    <span className="fill" title={title}>
      <bdi>{name}</bdi> <bdi className="muted small">{folder}</bdi>
    </span>
  );
}

/** Whether it is a tracked file under a new name, of which git has not been told. */
export const isMoved = ({ kind, originalPath }: Comparison["file"]) => kind === "untracked" && Boolean(originalPath);

interface LabelProps {
  file: Comparison["file"];
  /** For a tree, in which the rows above say the rest. */
  shownPath?: string;
  children?: ReactNode;
}

/** A file's name, its folder, and a letter for what happened to it. */
export function FileLabel({ file, shownPath = file.path, children }: LabelProps) {
  const { t } = useTranslation();
  const title = file.originalPath ? t("file.renamed", { from: file.originalPath, to: file.path }) : undefined;
  const kind = isMoved(file) ? "renamed" : file.kind;
  return (
    <>
      <FileName path={shownPath} title={title} />
      {children}
      <abbr className={styles.kind} data-kind={kind} title={named("change", kind)}>
        {named("changeLetter", kind)}
      </abbr>
    </>
  );
}

export function LineCounts({ added, removed }: { added: number; removed: number }) {
  return (
    <span className={styles.counts}>
      {added > 0 && <ins>+{added}</ins>} {removed > 0 && <del>−{removed}</del>}
    </span>
  );
}

export const totalLines = (files: { added: number; removed: number }[]) => ({
  added: files.reduce((sum, file) => sum + file.added, 0),
  removed: files.reduce((sum, file) => sum + file.removed, 0),
});

/** A path as a pane's heading. */
export function PathTitle({ path }: { path: string }) {
  const { folder, name } = splitPath(path);
  return (
    <span className={`fill selectable ${styles.title}`}>
      <span className="clip muted">{folder && `${folder}/`}</span>
      <span className="clip strong">{name}</span>
    </span>
  );
}
