import { useState } from "react";
import { useTranslation } from "react-i18next";
import { isWaiting, previewAgain } from "../../api/plans";
import { askedSteps, isHalfDone, stepsWithMessages } from "../../api/steps";
import type { Note, Plan, Preview } from "../../api/types";
import { named, say } from "../../locales/i18n";
import { attempt } from "../../state/activity";
import { Choice, TextArea } from "../../ui/Form";
import { PreviewGraph } from "../../ui/PreviewGraph";
import styles from "./Approval.module.css";
import { Disclosure } from "./Disclosure";
import { RefUpdates, RemoteEffects } from "./Effects";
import { areRefsObvious } from "./refChanges";
import { Commands, Facts, Files, Warnings } from "./Sections";
import { MemberSteps, Steps } from "./Steps";

interface Props {
  plan: Plan;
  /** The commit messages, with the user's edits. */
  messages: string[];
  /** Absent if they cannot be edited. */
  onEdit?: (messages: string[]) => void;
}

export const messagesOf = ({ preview }: Plan) => preview.messages?.map((text) => text.trim()) ?? [];

/** All that an operation will do, the gravest first. */
export function PreviewBody({ plan, messages, onEdit }: Props) {
  const { t } = useTranslation();
  const { preview } = plan;
  const [showsFiles, setShowsFiles] = useState(false);
  const steps = askedSteps(preview);
  const listsSteps = steps.length > 1 || Boolean(plan.members);
  return (
    <>
      {/* Neither graph is true of a plan that is half done. */}
      {!isHalfDone(plan) && <Graphs preview={preview} />}
      <Warnings preview={preview} onShowFiles={() => setShowsFiles(true)} />
      {preview.options && <Options plan={plan} />}
      <RemoteEffects effects={preview.remoteEffects} />
      {preview.posts?.map(({ where, text }, index) => (
        <figure key={index} className={styles.post}>
          <figcaption className="muted small">{say(where)}</figcaption>
          <p className="selectable" dir="auto">
            {text}
          </p>
        </figure>
      ))}
      {listsSteps && (
        <div className={styles.frame}>
          {plan.members ? <MemberSteps batch={plan} /> : <Steps plan={plan} steps={steps} />}
        </div>
      )}
      <div>
        <Facts notes={listsSteps ? notesBeside(steps, preview) : preview.notes} />
        {!areRefsObvious(preview) && <RefUpdates updates={preview.refs} open={listsSteps} />}
        <Messages preview={preview} messages={messages} onEdit={onEdit} />
        {preview.isComposed && preview.steps && (
          <Disclosure summary={t("plan.steps", { count: preview.steps.length })} open={isHalfDone(plan)}>
            <Steps plan={plan} steps={preview.steps} />
          </Disclosure>
        )}
        <Files of={plan} open={showsFiles} onToggle={setShowsFiles} />
        <Commands commands={preview.commands} />
      </div>
    </>
  );
}

/** A plan's notes include those of its steps, which show them for themselves. But work that is set aside is always in sight. */
function notesBeside(steps: Preview[], { notes }: Preview): Note[] {
  const quiet = steps.filter((step) => !step.setAside?.length);
  const inSteps = new Set(quiet.flatMap((step) => step.notes.map((note) => say(note.text))));
  return notes.filter((note) => !inSteps.has(say(note.text)));
}

function Graphs({ preview: { before, after, remoteEffects } }: { preview: Preview }) {
  const { t } = useTranslation();
  if (before.length + after.length === 0) return null;
  const overwritesRemote = remoteEffects.some((effect) => effect.forced);
  return (
    <div className={styles.graphs}>
      <PreviewGraph title={t("approval.now")} rows={before} namesAuthors={overwritesRemote} />
      <PreviewGraph title={t("approval.after")} rows={after} />
    </div>
  );
}

/** More messages than this start folded. */
const fewMessages = 8;

function Messages({ preview, messages, onEdit }: Omit<Props, "plan"> & { preview: Preview }) {
  const { t } = useTranslation();
  if (messages.length === 0) return null;
  // The files tell one commit from another.
  const commits = messages.length > 1 ? stepsWithMessages(preview) : [];
  const pathsOf = (index: number) => commits[index]?.files.map((file) => file.path).join(t("common.listSeparator"));
  return (
    <Disclosure summary={t("approval.messages", { count: messages.length })} open={messages.length <= fewMessages}>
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
            <p className="muted small selectable">{pathsOf(index)}</p>
          </div>
        ))}
      </div>
    </Disclosure>
  );
}

/** Ticking one makes a new plan, so that what is approved is always what was previewed. */
function Options({ plan }: { plan: Plan }) {
  const { t } = useTranslation();
  const { options = [] } = plan.preview;
  const choices = Object.fromEntries(options.map(({ key, chosen }) => [key, chosen]));
  const choose = (key: string, on: boolean) =>
    attempt(t("common.previewing"), (signal) => previewAgain(plan, signal, { choices: { ...choices, [key]: on } }));
  return (
    <div className={`stack ${styles.options}`}>
      {options.map(({ key, name, kind, moved, chosen }) => (
        <Choice key={key} checked={chosen} disabled={!isWaiting(plan)} onChange={(on) => choose(key, on)}>
          {named(moved ? "moveBack" : "option", kind, { name })}
        </Choice>
      ))}
    </div>
  );
}
