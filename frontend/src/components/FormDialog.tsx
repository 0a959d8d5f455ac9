import { useState } from "react";
import { useTranslation } from "react-i18next";
import { chooseFolder } from "../api/repositories";
import type { Form } from "../state/form";
import { closeForm, useForm } from "../state/form";
import { useOperation } from "../state/useOperation";
import { Button } from "../ui/Button";
import { Checks, Choice, Field, isEnter, Options } from "../ui/Form";
import { Dialog } from "./Dialog";
import { FaultNotice } from "./FaultNotice";
import { Progress } from "./Progress";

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
