import { Archive, Cloud, Info } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { type Previewed, usePreviewDiff } from "../../api/plans";
import type { FileChange, Note, Preview } from "../../api/types";
import { FilesAndDiff } from "../../components/ComparedFiles";
import { LoadedDiff } from "../../components/LoadedDiff";
import { say } from "../../locales/i18n";
import { Button } from "../../ui/Button";
import { Notice, Output } from "../../ui/Feedback";
import { LineCounts, totalLines } from "../../ui/File";
import { List } from "../../ui/List";
import { useListSelection } from "../../ui/useListSelection";
import styles from "./Approval.module.css";
import { Disclosure } from "./Disclosure";

// These are the parts that a plan's preview has in common with that of each of its steps.

/** What a person must see before it runs. */
export function Warnings({ preview, onShowFiles }: { preview: Preview; onShowFiles: () => void }) {
  const { t } = useTranslation();
  const { files, notes, conflicts, untracked = [] } = preview;
  const isUntracked = new Set(untracked);
  const overwrites = preview.overwrites.filter((path) => !isUntracked.has(path));
  const showConflict = files.some((file) => file.path === conflicts[0]) && (
    <Button look="quiet" onClick={onShowFiles}>
      {t("common.show")}
    </Button>
  );
  return (
    <>
      <Paths paths={overwrites} label={t("approval.overwrittenFiles")}>
        {t("approval.overwritten", { count: overwrites.length })}
      </Paths>
      <Paths paths={untracked} label={t("approval.untrackedFiles")}>
        {t("approval.untracked", { count: untracked.length })}
      </Paths>
      {notes
        .filter((note) => note.warning)
        .map((note) => (
          <Notice key={say(note.text)} tone="warning" action={note.text.key === "note.stops_at" && showConflict}>
            {say(note.text)}
          </Notice>
        ))}
    </>
  );
}

/** Half a row shows that there are more below. */
const visibleRows = 8.5;
const pathHeight = 22;

/** A warning about some paths, if there are any. */
function Paths({ paths, label, children }: { paths: string[]; label: string; children: ReactNode }) {
  const selection = useListSelection(paths, { keyOf: (path) => path });
  if (paths.length === 0) return null;
  return (
    <Notice tone="warning">
      {children}
      <div className={styles.rows} style={{ height: Math.min(paths.length, visibleRows) * pathHeight }}>
        <List
          label={label}
          count={paths.length}
          height={pathHeight}
          selection={selection}
          renderRow={(index) => <span className="clip strong">{paths[index]}</span>}
        />
      </div>
    </Notice>
  );
}

/** The notes that are no warnings. */
export const Facts = ({ notes }: { notes: Note[] }) =>
  notes
    .filter((note) => !note.warning)
    .map((note) => (
      <p key={say(note.text)} className={styles.fact}>
        {iconOf(note.text.key)}
        {say(note.text)}
      </p>
    ));

function iconOf(note: string) {
  if (/set_aside|comes_back/.test(note)) return <Archive />;
  return /_local|lease|tracks/.test(note) ? <Cloud /> : <Info />;
}

interface FilesProps {
  of: Previewed;
  open: boolean;
  onToggle: (open: boolean) => void;
}

export function Files({ of, open, onToggle }: FilesProps) {
  const { t } = useTranslation();
  const { files, conflicts } = of.preview;
  if (files.length === 0) return null;
  const summary = (
    <>
      {t("approval.files", { count: files.length })} <LineCounts {...totalLines(files)} />
    </>
  );
  return (
    <Disclosure summary={summary} open={open} onToggle={onToggle} wide>
      {open && (
        <FilesAndDiff
          items={files.map((file) => ({ file }))}
          initial={conflicts[0]}
          renderDiff={({ file }) => <PreviewDiff of={of} file={file} />}
        />
      )}
    </Disclosure>
  );
}

function PreviewDiff({ of, file }: { of: Previewed; file: FileChange }) {
  return <LoadedDiff file={file} query={usePreviewDiff(of, file)} />;
}

export function Commands({ commands }: { commands: string[] }) {
  const { t } = useTranslation();
  if (commands.length === 0) return null;
  return (
    <Disclosure summary={t("approval.commands")}>
      <Output text={commands.join("\n")} />
    </Disclosure>
  );
}
