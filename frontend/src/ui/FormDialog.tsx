import { useState } from "react";
import { useTranslation } from "react-i18next";
import { create } from "zustand";
import { onLeaveRepository } from "../api/call";
import { chooseFolder } from "../api/repositories";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { FaultNotice, Progress } from "./Feedback";
import { Checks, Choice, Field, isEnter, Options } from "./Form";
import { useOperation } from "./useOperation";

interface Question {
  label: string;
  hint?: string;
  initial?: string;
  optional?: boolean;
  /** Adds a button that opens the system's folder dialog. */
  isFolder?: boolean;
  /** Makes it a choice of one of these, by value. */
  options?: Record<string, string>;
  /** Makes it a choice of any of these. The answer has each that is ticked, with a NUL after it. */
  checks?: string[];
}

interface Form {
  title: string;
  description: string;
  questions: Question[];
  /** A check box, which starts ticked. */
  toggle?: string;
  button: string;
  submit: (answers: string[], isTicked: boolean, signal: AbortSignal) => Promise<unknown>;
}

const useForm = create<{ form?: Form }>(() => ({}));
export const closeForm = () => useForm.setState({ form: undefined });
onLeaveRepository(closeForm);

/** Asks for the few things that an operation needs, such as a name. It stays open if the operation is refused. */
export const askFor = (form: Form) => useForm.setState({ form });

export function FormDialog() {
  const { form } = useForm();
  return form && <OpenForm form={form} />;
}

function OpenForm({ form }: { form: Form }) {
  const { t } = useTranslation();
  const [answers, setAnswers] = useState(form.questions.map((question) => question.initial ?? ""));
  const [isTicked, setTicked] = useState(true);
  const task = useOperation((signal) => form.submit(answers, isTicked, signal).then(closeForm));
  const isReady = !task.isRunning && form.questions.every((question, i) => question.optional || answers[i]?.trim());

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
    <Dialog {...form} width={500} onClose={task.isRunning ? undefined : closeForm} footer={footer}>
      {form.questions.map(({ label, hint, options, checks, isFolder }, i) => {
        const props = {
          label,
          value: answers[i] ?? "",
          onChange: (text: string) => setAnswers(answers.map((other, j) => (j === i ? text : other))),
        };
        if (checks) return <Checks key={label} names={checks} {...props} />;
        return options ? (
          <Options key={label} options={options} {...props} />
        ) : (
          <Field
            key={label}
            hint={hint}
            action={
              isFolder && (
                <Button onClick={async () => props.onChange((await chooseFolder(label)) || props.value)}>
                  {t("common.choose")}
                </Button>
              )
            }
            data-first-field
            onKeyDown={(event) => isEnter(event) && isReady && task.start()}
            {...props}
          />
        );
      })}
      {form.toggle && (
        <Choice checked={isTicked} onChange={setTicked}>
          {form.toggle}
        </Choice>
      )}
      {task.fault && <FaultNotice fault={task.fault} />}
    </Dialog>
  );
}
