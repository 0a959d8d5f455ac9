import { ChevronRight, Info } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Plan } from "../../api/types";
import { say } from "../../locales/i18n";
import { Notice, Output } from "../../ui/Feedback";
import { FileLabel, LineCounts, totalLines } from "../../ui/File";
import { List, rowHeight } from "../../ui/List";
import styles from "./Approval.module.css";
import { PreviewGraph } from "./PreviewGraph";

/** All that an operation will do, the gravest first. */
export function PreviewBody({ plan: { preview, request } }: { plan: Plan }) {
  const { t } = useTranslation();
  const { overwrites, files, notes, commands } = preview;
  const messages = request.commits?.map((commit) => commit.message) ?? (request.message ? [request.message] : []);
  return (
    <>
      {preview.before.length + preview.after.length > 0 && (
        <div className={styles.graphs}>
          <PreviewGraph title={t("approval.now")} rows={preview.before} />
          <PreviewGraph title={t("approval.after")} rows={preview.after} />
        </div>
      )}
      {overwrites.length > 0 && (
        <Notice tone="warning">
          {t("approval.overwritten", { count: overwrites.length })}
          <Rows label={t("approval.overwrittenFiles")} items={overwrites} height={22}>
            {(path) => <span className="clip strong">{path}</span>}
          </Rows>
        </Notice>
      )}
      {notes
        .filter((note) => note.warning)
        .map((note) => (
          <Notice key={say(note.text)} tone="warning">
            {say(note.text)}
          </Notice>
        ))}
      <div>
        {notes
          .filter((note) => !note.warning)
          .map((note) => (
            <p key={say(note.text)} className={styles.fact}>
              <Info />
              {say(note.text)}
            </p>
          ))}
        {messages.length > 0 && (
          <Disclosure summary={t("approval.messages", { count: messages.length })} open>
            <Output text={messages.map((message) => message.trim()).join("\n\n———\n\n")} />
          </Disclosure>
        )}
        {files.length > 0 && (
          <Disclosure
            summary={
              <>
                {t("approval.files", { count: files.length })} <LineCounts {...totalLines(files)} />
              </>
            }
          >
            <Rows label={t("approval.changedFiles")} items={files} height={rowHeight}>
              {(file) => <FileLabel file={file} />}
            </Rows>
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

function Disclosure({ summary, open, children }: { summary: ReactNode; open?: boolean; children: ReactNode }) {
  return (
    <details className={styles.disclosure} open={open}>
      <summary className={styles.fact}>
        <ChevronRight />
        <span>{summary}</span>
      </summary>
      <div>{children}</div>
    </details>
  );
}

interface RowsProps<Item> {
  label: string;
  items: Item[];
  height: number;
  children: (item: Item) => ReactNode;
}

/** Half a row shows that there are more below. */
const visibleRows = 8.5;

function Rows<Item>({ label, items, height, children }: RowsProps<Item>) {
  const [selected, setSelected] = useState(-1);
  return (
    <div className={styles.rows} style={{ height: Math.min(items.length, visibleRows) * height }}>
      <List
        label={label}
        count={items.length}
        height={height}
        selected={selected}
        onSelect={setSelected}
        renderRow={(index) => items[index] && children(items[index])}
      />
    </div>
  );
}
