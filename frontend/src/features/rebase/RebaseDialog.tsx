import { ChevronDown, CornerRightDown, GripVertical } from "lucide-react";
import { type KeyboardEvent, type PointerEvent, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { useTranslation } from "react-i18next";
import { faultOf } from "../../api/fault";
import { afterRun, propose, usePlans, usePreview } from "../../api/plans";
import type { WrittenCommit } from "../../api/types";
import { CommitFiles } from "../../components/ComparedFiles";
import { Dialog } from "../../components/Dialog";
import { FaultNotice } from "../../components/FaultNotice";
import { Progress } from "../../components/Progress";
import { named, say } from "../../locales/i18n";
import { endRebase, useRebasing } from "../../state/rebasing";
import { useTask } from "../../state/useTask";
import { Button } from "../../ui/Button";
import { Badge, Notice } from "../../ui/Feedback";
import { TextArea } from "../../ui/Form";
import { keysOf } from "../../ui/keys";
import { isPlainClick, List, rowHeight } from "../../ui/List";
import { useListSelection } from "../../ui/useListSelection";
import styles from "./Rebase.module.css";
import { shifted } from "./shifted";
import { type Item, leaderOf, messageOf, moved, stepsOf, verbs } from "./steps";

const visibleRows = 7.5;
const typingPause = 200;

export function RebaseDialog() {
  const { commits } = useRebasing();
  return commits && <Editor commits={commits} />;
}

function selectSubject(box: HTMLTextAreaElement) {
  box.focus();
  box.setSelectionRange(0, box.value.search(/\n|$/));
}

function Editor({ commits }: { commits: WrittenCommit[] }) {
  const { t } = useTranslation();
  const isReviewing = usePlans((plans) => Boolean(plans.reviewing));
  const [items, setItems] = useState(() => commits.map((commit): Item => ({ commit, verb: "pick" })).reverse());
  const selection = useListSelection(items, {
    keyOf: (item) => item.commit.id,
    fallback: items.find((item) => item.commit === commits.at(-1)),
  });
  const [settled, setSettled] = useState(items);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(items), typingPause);
    return () => clearTimeout(timer);
  }, [items]);
  const query = usePreview({ action: "rewrite", steps: stepsOf(settled) });
  const prediction = settled === items && !query.isError ? query.data : undefined;
  const problem = settled === items && query.error ? faultOf(query.error) : undefined;
  const review = useTask(async (signal) => {
    const plan = await propose({ action: "rewrite", steps: stepsOf(items) }, signal);
    // The list stays under its preview, so that declining that loses no edit.
    afterRun(plan, endRebase);
  });

  const edit = (index: number, change: Partial<Item>) =>
    setItems(items.map((item, i) => (i === index ? { ...item, ...change } : item)));

  const messageBox = useRef<HTMLTextAreaElement>(null);
  function setVerb(chosen: Item[], verb: Item["verb"]) {
    flushSync(() => setItems(items.map((item) => (chosen.includes(item) ? { ...item, verb } : item))));
    // The next keys are the new subject. On the list, each would be a verb.
    if (verb === "reword" && messageBox.current) selectSubject(messageBox.current);
  }

  function setVerbOfRow(index: number, verb: Item["verb"]) {
    selection.choose(index, "replace");
    setVerb(items.slice(index, index + 1), verb);
  }

  function move(from: number, wanted: number) {
    const to = Math.max(0, Math.min(items.length - 1, wanted));
    setItems((now) => moved(now, from, to));
    return to;
  }

  function onKey(event: KeyboardEvent) {
    const keys = keysOf(event);
    const verb = verbs.find((name) => name[0] === keys.toLowerCase());
    if (verb) setVerb(selection.items, verb);
    else if (keys === "Alt+ArrowUp") setItems(shifted(items, selection.items, -1));
    else if (keys === "Alt+ArrowDown") setItems(shifted(items, selection.items, 1));
    else if (keys === "Mod+Enter") review.start();
    else return false;
    return true;
  }

  function drag(event: PointerEvent<HTMLElement>, index: number) {
    const rows = event.currentTarget.closest("[role=rowgroup]");
    const dragging = new AbortController();
    let at = index;
    const follow = ({ clientY }: MouseEvent) => {
      const under = Math.floor((clientY - (rows?.getBoundingClientRect().top ?? 0)) / rowHeight);
      if (under !== at) at = move(at, under);
    };
    addEventListener("pointermove", follow, dragging);
    addEventListener("pointerup", () => dragging.abort(), dragging);
  }

  function renderRow(index: number) {
    const item = items[index];
    if (!item) return null;
    const { commit, verb } = item;
    return (
      <>
        <select
          tabIndex={-1}
          aria-label={commit.subject}
          value={verb}
          onChange={({ target }) => setVerbOfRow(index, target.value as Item["verb"])}
        >
          {verbs.map((name) => (
            <option key={name} value={name}>
              {named("verb", name)}
            </option>
          ))}
        </select>
        <ChevronDown size={12} className="muted" />
        <span
          className={`row ${styles.commit}`}
          data-verb={verb}
          onPointerDown={(event) => isPlainClick(event) && drag(event, index)}
        >
          {verb === "squash" || verb === "fixup" ? <CornerRightDown size={14} /> : <GripVertical size={14} />}
          <span className="fill">
            {(leaderOf(items, index) === index && messageOf(items, index)?.split("\n")[0]) || commit.subject}
          </span>
          {prediction?.stopsAt === commit.id && <Badge tone="warning">{named("fate", "conflict")}</Badge>}
          <code className="muted">{commit.id.slice(0, 7)}</code>
        </span>
      </>
    );
  }

  const fault = problem ?? review.fault;
  const hasEdits = items.some(
    ({ commit, verb, message }, i) => commit !== commits.at(-1 - i) || verb !== "pick" || message !== undefined,
  );
  const leader = leaderOf(items, selection.index);
  const message = messageOf(items, leader);
  const stop = prediction?.notes.find((note) => note.text.key === "note.stops_at");

  function renderPrediction() {
    if (problem?.code === "nothing_to_do") return <Notice tone="info">{t("rebase.unchanged")}</Notice>;
    if (fault) return <FaultNotice fault={fault} />;
    if (!prediction) return <Progress label={t("common.previewing")} />;
    if (stop) return <Notice tone="warning">{say(stop.text)}</Notice>;
    return <Notice tone="good">{t("sync.noConflicts")}</Notice>;
  }

  const footer = (
    <>
      <span className="fill muted small">{t("rebase.keys")}</span>
      <Button onClick={endRebase}>{t("common.cancel")}</Button>
      <Button look="primary" disabled={Boolean(problem) || review.isRunning} onClick={review.start}>
        {t("plan.preview")}
      </Button>
    </>
  );
  if (isReviewing) return null;
  return (
    <Dialog
      title={t("rebase.title")}
      description={t("rebase.text")}
      width={1040}
      onClose={endRebase}
      hasEdits={hasEdits}
      footer={footer}
    >
      <div className={`stack ${styles.list}`} style={{ height: Math.min(items.length, visibleRows) * rowHeight + 2 }}>
        <List
          label={t("history.commits")}
          count={items.length}
          selection={selection}
          reveal={items}
          onKey={onKey}
          renderRow={renderRow}
          isFirstField
        />
      </div>
      <TextArea
        ref={messageBox}
        aria-label={t("history.message")}
        placeholder={t("rebase.messageHint")}
        rows={3}
        disabled={message === undefined}
        value={message ?? ""}
        onChange={(text) => edit(leader, { message: text })}
        onKeyDown={(event) => keysOf(event) === "Mod+Enter" && review.start()}
      />
      <div className={styles.files}>{selection.current && <CommitFiles id={selection.current.commit.id} />}</div>
      <div className={styles.prediction} role="status">
        {renderPrediction()}
      </div>
    </Dialog>
  );
}
