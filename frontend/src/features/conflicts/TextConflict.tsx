import { EditorView } from "@codemirror/view";
import { ChevronDown, ChevronUp, Sparkles } from "lucide-react";
import { type KeyboardEvent, useEffect, useReducer, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { Group, Panel } from "react-resizable-panels";
import type { Asked } from "../../api/chat";
import { isMac } from "../../api/desktop";
import { perform } from "../../api/plans";
import type { ConflictFile } from "../../api/types";
import { runOrRefuse } from "../../commands/run";
import { FaultNotice } from "../../components/FaultNotice";
import { useTask } from "../../state/useTask";
import { Button, IconButton } from "../../ui/Button";
import { Notice } from "../../ui/Feedback";
import { isEnter } from "../../ui/Form";
import { shownKeys } from "../../ui/keys";
import { Divider } from "../../ui/Pane";
import { currentBlock, moveBy, openBlocks, setLabels, settle, take } from "./blocks";
import styles from "./Conflicts.module.css";
import { draftOf, recordEdits } from "./drafts";
import { SidePane } from "./SidePane";
import { Suggestion } from "./Suggestion";
import type { Sides } from "./sides";
import { forgetDraft } from "./unwritten";

interface Props {
  path: string;
  file: ConflictFile;
  sides: Sides;
  /** Empty unless the user has chosen one. */
  encoding: string;
}

const contextLines = 3;

const lastLines = (text: string) =>
  text
    .split("\n")
    .slice(-contextLines - 1)
    .join("\n");

export default function TextConflict({ path, file, sides, encoding }: Props) {
  const { t } = useTranslation();
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const [suggesting, setSuggesting] = useState<{ part: number; question: Asked }>();
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(undefined);
  const draft = draftOf(path, file, t("conflicts.result"));
  const { parts } = draft.file;

  useEffect(() => {
    const view = new EditorView({
      state: draft.state,
      parent: parent.current ?? undefined,
      dispatchTransactions: (changes) => {
        view.update(changes);
        recordEdits(path, draft, changes);
        redraw();
      },
    });
    editor.current = view;
    setSuggesting(undefined); // it was about other blocks
    moveBy(view, 0);
    if (!document.activeElement?.closest("[role=grid], [role=dialog]")) view.focus();
    return () => view.destroy();
  }, [draft, path]);

  useEffect(() => {
    const labels = {
      ours: t("conflicts.take", { name: sides.ours.name }),
      theirs: t("conflicts.take", { name: sides.theirs.name }),
      both: t("conflicts.takeBoth"),
    };
    editor.current?.dispatch({ effects: setLabels.of(labels) });
  }, [draft, sides.ours.name, sides.theirs.name, t]);

  const left = draft.state.field(openBlocks).length;
  const whyUnfinished = left > 0 && t("conflicts.left", { count: left });
  const save = useTask(async (signal) => {
    const resolution = { take: "text", text: draft.state.doc.toString(), encoding, seen: file.seen };
    await perform({ action: "resolve", path, resolution }, signal);
  });

  function onKeyDown(event: KeyboardEvent) {
    const view = editor.current;
    if (!view) return;
    const withAlt: Record<string, () => void> = {
      ArrowDown: () => moveBy(view, 1),
      ArrowUp: () => moveBy(view, -1),
      Digit1: () => take(view, parts, "ours"),
      Digit2: () => take(view, parts, "theirs"),
      Digit3: () => take(view, parts, "both"),
    };
    // On a Mac, Alt with a digit types a character on some keyboards, so Control is wanted too.
    const isShortcut = event.altKey && event.ctrlKey === (isMac && event.code.startsWith("Digit"));
    const shortcut = isShortcut ? withAlt[event.code] : undefined;
    if (shortcut) {
      event.preventDefault();
      shortcut();
    } else if (isEnter(event) && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      runOrRefuse({ whyDisabled: whyUnfinished, run: save.start });
    }
  }

  const part = currentBlock(draft.state)?.part;
  const block = part === undefined ? undefined : parts[part]?.block;
  const before = part === undefined ? undefined : lastLines(parts[part - 1]?.text ?? "");
  const base = { name: t("conflicts.base"), detail: t(file.base.exists ? "conflicts.baseText" : "conflicts.noBase") };
  function suggest() {
    if (part === undefined || !block) return;
    const around = { before: parts[part - 1]?.text ?? "", after: parts[part + 1]?.text ?? "", base: file.base.text };
    const ours = { name: sides.ours.name, text: block.ours };
    const theirs = { name: sides.theirs.name, text: block.theirs };
    setSuggesting({ part, question: { kind: "suggest", path, block: { ...around, ours, theirs } } });
  }
  const reload = () => {
    setSuggesting(undefined);
    forgetDraft(path);
    redraw();
  };

  return (
    <Group orientation="vertical" className={styles.split} onKeyDownCapture={onKeyDown}>
      <Panel id="sides" defaultSize="36%" minSize={60} className={styles.sides}>
        <SidePane side="ours" label={sides.ours} text={file.ours.text} before={before} within={block?.ours} />
        <SidePane side="base" label={base} text={file.base.text} before={before} />
        <SidePane side="theirs" label={sides.theirs} text={file.theirs.text} before={before} within={block?.theirs} />
      </Panel>
      <Divider />
      <Panel id="result" minSize={160} className={styles.side}>
        <div className={`row ${styles.caption} ${styles.tools}`}>
          <span className="strong">{t("conflicts.result")}</span>
          <span className="muted small" role="status">
            {left > 0 ? t("conflicts.left", { count: left }) : t("conflicts.noneLeft")}
          </span>
          <IconButton
            label={t("conflicts.previous")}
            data-repeats
            disabled={left === 0}
            onClick={() => editor.current && moveBy(editor.current, -1)}
          >
            <ChevronUp />
          </IconButton>
          <IconButton
            label={t("conflicts.next")}
            data-repeats
            disabled={left === 0}
            onClick={() => editor.current && moveBy(editor.current, 1)}
          >
            <ChevronDown />
          </IconButton>
          <span className="fill muted small">{left > 0 && t("conflicts.keys")}</span>
          <Button look="quiet" disabled={!block} onClick={suggest}>
            <Sparkles size={14} />
            {t("conflicts.suggest")}
          </Button>
          <Button
            look="primary"
            disabled={save.isRunning}
            whyDisabled={whyUnfinished}
            onClick={save.start}
            title={shownKeys("Mod+Enter")}
          >
            {t("conflicts.markResolved")}
          </Button>
        </div>
        {draft.file.seen !== file.seen && (
          <Notice tone="warning" action={<Button onClick={reload}>{t("conflicts.reload")}</Button>}>
            {t("conflicts.changedOnDisk")}
          </Notice>
        )}
        {save.fault && <FaultNotice fault={save.fault} />}
        {suggesting && draft.state.field(openBlocks).some((open) => open.part === suggesting.part) && (
          <Suggestion
            question={suggesting.question}
            onAccept={(text) => {
              if (editor.current) settle(editor.current, suggesting.part, text);
              setSuggesting(undefined);
            }}
            onReject={() => setSuggesting(undefined)}
          />
        )}
        <div ref={parent} className={styles.editor} />
      </Panel>
    </Group>
  );
}
