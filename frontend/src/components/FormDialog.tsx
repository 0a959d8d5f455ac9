import { Fragment, useState } from "react";
import { useTranslation } from "react-i18next";
import { useIsReviewing } from "../api/plans";
import { chooseFile, chooseFolder } from "../api/repositories";
import type { Form, Question } from "../state/form";
import { closeForm, useForm } from "../state/form";
import { useOperation } from "../state/useOperation";
import { useTask } from "../state/useTask";
import { Button } from "../ui/Button";
import { Checks, Choice, Field, isEnter, Options, TextArea } from "../ui/Form";
import { keysOf } from "../ui/keys";
import { Dialog } from "./Dialog";
import { FaultNotice } from "./FaultNotice";
import { Progress } from "./Progress";

export function FormDialog() {
  const { form, opened } = useForm();
  return form && <OpenForm key={opened} form={form} />;
}

function OpenForm({ form }: { form: Form }) {
  const { t } = useTranslation();
  const [answers, setAnswers] = useState(form.questions.map((question) => question.initial ?? ""));
  const [isTicked, setTicked] = useState(true);
  const task = useOperation((signal) =>
    form.submit(answers, isTicked, signal).then(() => form.staysUntilRun || closeForm()),
  );
  const isReady = !task.isRunning && form.questions.every((question, i) => question.optional || answers[i]?.trim());

  const hasText = form.questions.some(({ rows }) => rows);
  const hasEdits = form.questions.some(({ rows, initial = "" }, i) => rows && answers[i] !== initial);
  // A written message stays under its preview, so that declining that loses none of it.
  const isReviewing = useIsReviewing();
  if (isReviewing && form.staysUntilRun) return null;

  const footer = (
    <>
      <div className="fill">{task.isRunning && <Progress label={t("approval.running")} onCancel={task.cancel} />}</div>
      <Button onClick={closeForm} disabled={task.isRunning}>
        {t("common.cancel")}
      </Button>
      <Button look="primary" onClick={task.start} disabled={!isReady}>
        {form.button}
      </Button>
    </>
  );
  return (
    <Dialog
      {...form}
      width={hasText ? 640 : 500}
      onClose={task.isRunning ? undefined : closeForm}
      hasEdits={hasEdits}
      footer={footer}
    >
      {form.questions.map(
        ({ label, hint, options, checks, isFolder, isFile, isSecret, rows, placeholder, writer }, i) => {
          const props = {
            label,
            value: answers[i] ?? "",
            onChange: (text: string) => setAnswers((now) => now.with(i, text)),
          };
          if (checks) return <Checks key={label} names={checks} {...props} />;
          if (rows) {
            return (
              <Fragment key={label}>
                <TextArea
                  aria-label={label}
                  rows={rows}
                  placeholder={placeholder}
                  value={props.value}
                  onChange={props.onChange}
                  data-first-field
                  onKeyDown={(event) => keysOf(event) === "Mod+Enter" && isReady && task.start()}
                />
                {writer && <Writer writer={writer} answers={answers} onWritten={props.onChange} />}
              </Fragment>
            );
          }
          const choose = isFile ? chooseFile : chooseFolder;
          return options ? (
            <Options key={label} options={options} {...props} />
          ) : (
            <Field
              key={label}
              hint={hint}
              type={isSecret ? "password" : undefined}
              action={
                (isFolder || isFile) && (
                  <Button onClick={async () => props.onChange((await choose(label)) || props.value)}>
                    {t("common.choose")}
                  </Button>
                )
              }
              data-first-field
              onKeyDown={(event) => isEnter(event) && isReady && task.start()}
              {...props}
            />
          );
        },
      )}
      {form.toggle && (
        <Choice checked={isTicked} onChange={setTicked}>
          {form.toggle}
        </Choice>
      )}
      {task.fault && <FaultNotice fault={task.fault} />}
    </Dialog>
  );
}

interface WriterProps {
  writer: NonNullable<Question["writer"]>;
  answers: string[];
  onWritten: (text: string) => void;
}

function Writer({ writer, answers, onWritten }: WriterProps) {
  const task = useTask((signal) => writer.write(answers, signal).then(onWritten));
  return (
    <>
      <div className="row">
        {task.isRunning ? (
          <Progress label={writer.label} onCancel={task.cancel} />
        ) : (
          <Button onClick={task.start}>{writer.label}</Button>
        )}
      </div>
      {task.fault && <FaultNotice fault={task.fault} />}
    </>
  );
}
