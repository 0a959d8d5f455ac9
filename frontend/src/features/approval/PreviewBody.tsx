import { Archive, ChevronRight, Cloud, Info } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { isWaiting, previewAgain, usePreviewDiff } from "../../api/plans";
import { stepsWithMessages } from "../../api/steps";
import type { FileChange, Plan } from "../../api/types";
import { FilesAndDiff } from "../../components/ComparedFiles";
import { LoadedDiff } from "../../components/LoadedDiff";
import { named, say } from "../../locales/i18n";
import { attempt } from "../../state/activity";
import { Button } from "../../ui/Button";
import { Notice, Output } from "../../ui/Feedback";
import { LineCounts, totalLines } from "../../ui/File";
import { Choice, TextArea } from "../../ui/Form";
import { List } from "../../ui/List";
import { PreviewGraph } from "../../ui/PreviewGraph";
import { useListSelection } from "../../ui/useListSelection";
import styles from "./Approval.module.css";

interface Props {
  plan: Plan;
  /** The commit messages, with the user's edits. */
  messages: string[];
  /** Absent if they cannot be edited. */
  onEdit?: (messages: string[]) => void;
}

/** All that an operation will do, the gravest first. */
export function PreviewBody({ plan, messages, onEdit }: Props) {
  const { t } = useTranslation();
  const { preview } = plan;
  const { files, notes, commands, untracked = [] } = preview;
  const isUntracked = new Set(untracked);
  const overwrites = preview.overwrites.filter((path) => !isUntracked.has(path));
  const [showsFiles, setShowsFiles] = useState(false);
  const showConflict = files.some((file) => file.path === preview.conflicts[0]) && (
    <Button look="quiet" onClick={() => setShowsFiles(true)}>
      {t("common.show")}
    </Button>
  );
  return (
    <>
      {preview.before.length + preview.after.length > 0 && (
        <div className={styles.graphs}>
          <PreviewGraph
            title={t("approval.now")}
            rows={preview.before}
            namesAuthors={preview.remoteEffects.some((effect) => effect.forced)}
          />
          <PreviewGraph title={t("approval.after")} rows={preview.after} />
        </div>
      )}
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
      {preview.options && <RestoreOptions plan={plan} />}
      <div>
        {notes
          .filter((note) => !note.warning)
          .map((note) => (
            <p key={say(note.text)} className={styles.fact}>
              {iconOf(note.text.key)}
              {say(note.text)}
            </p>
          ))}
        {messages.length > 0 && (
          <Disclosure summary={t("approval.messages", { count: messages.length })} open>
            <div className="stack">
              {messages.map((message, index) => (
                <div key={index}>
                  <TextArea
                    aria-label={t("approval.message", { number: index + 1 })}
                    rows={Math.min(8, message.split("\n").length)}
                    value={message}
                    readOnly={!onEdit}
                    onChange={(text) => onEdit?.(messages.with(index, text))}
                  />
                  <p className="muted small selectable">
                    {preview.steps &&
                      stepsWithMessages(preview)
                        [index]?.files.map((file) => file.path)
                        .join(t("common.listSeparator"))}
                  </p>
                </div>
              ))}
            </div>
          </Disclosure>
        )}
        {files.length > 0 && (
          <Disclosure
            summary={
              <>
                {t("approval.files", { count: files.length })} <LineCounts {...totalLines(files)} />
              </>
            }
            open={showsFiles}
            onToggle={setShowsFiles}
            wide
          >
            {showsFiles && (
              <FilesAndDiff
                items={files.map((file) => ({ file }))}
                initial={preview.conflicts[0]}
                renderDiff={({ file }) => <PreviewDiff plan={plan} file={file} />}
              />
            )}
          </Disclosure>
        )}
        {commands.length > 0 && (
          <Disclosure summary={t("approval.commands")}>
            <Output text={commands.join("\n")} />
          </Disclosure>
        )}
      </div>
    </>
  );
}

function iconOf(note: string) {
  if (/set_aside|comes_back/.test(note)) return <Archive />;
  return /_local|lease|tracks/.test(note) ? <Cloud /> : <Info />;
}

function PreviewDiff({ plan, file }: { plan: Plan; file: FileChange }) {
  return <LoadedDiff file={file} query={usePreviewDiff(plan, file)} />;
}

/** Ticking one makes a new plan, so that what is approved is always what was previewed. */
function RestoreOptions({ plan }: { plan: Plan }) {
  const { t } = useTranslation();
  const { options = [] } = plan.preview;
  const choices = Object.fromEntries(options.map(({ key, chosen }) => [key, chosen]));
  return (
    <div className={`stack ${styles.options}`}>
      {options.map(({ key, name, kind, moved, chosen }) => (
        <Choice
          key={key}
          checked={chosen}
          disabled={!isWaiting(plan)}
          onChange={(on) =>
            attempt(t("common.previewing"), (signal) =>
              previewAgain(plan, signal, { choices: { ...choices, [key]: on } }),
            )
          }
        >
          {named(moved ? "moveBack" : "bringBack", kind, { name })}
        </Choice>
      ))}
    </div>
  );
}

interface DisclosureProps {
  summary: ReactNode;
  open?: boolean;
  onToggle?: (open: boolean) => void;
  wide?: boolean;
  children: ReactNode;
}

function Disclosure({ summary, open, onToggle, wide, children }: DisclosureProps) {
  return (
    <details className={styles.disclosure} open={open} onToggle={(event) => onToggle?.(event.currentTarget.open)}>
      <summary className={styles.fact}>
        <ChevronRight />
        <span>{summary}</span>
      </summary>
      <div className={wide ? styles.wide : undefined}>{children}</div>
    </details>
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
