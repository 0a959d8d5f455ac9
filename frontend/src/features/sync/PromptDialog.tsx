import { useState } from "react";
import { useTranslation } from "react-i18next";
import { answer, useTransfer } from "../../api/sync";
import type { Prompt } from "../../api/types";
import { Dialog } from "../../components/Dialog";
import { Button } from "../../ui/Button";
import { Notice, Output } from "../../ui/Feedback";
import { Field, isEnter } from "../../ui/Form";

/** A question from git or ssh: a name, a password, a passphrase, or whether to trust a host. */
export function PromptDialog() {
  const prompt = useTransfer((transfer) => transfer.prompts[0]);
  return prompt && <Question key={prompt.id} prompt={prompt} />;
}

function Question({ prompt }: { prompt: Prompt }) {
  const { t } = useTranslation();
  const [text, setText] = useState("");
  const isConfirm = prompt.question.kind === "confirm";
  const refuse = () => answer(prompt);
  const reply = () => answer(prompt, isConfirm ? "yes" : text);
  const footer = (
    <>
      <Button onClick={refuse}>{t("common.cancel")}</Button>
      <Button look="primary" onClick={reply}>
        {t(isConfirm ? "sync.trust" : "common.continue")}
      </Button>
    </>
  );
  return (
    <Dialog
      title={t(isConfirm ? "sync.confirmTitle" : "sync.signIn")}
      description={t(isConfirm ? "sync.confirmText" : "sync.signInText")}
      width={isConfirm ? 680 : 500}
      onClose={refuse}
      footer={footer}
    >
      {prompt.question.again && <Notice tone="error">{t("sync.notAccepted")}</Notice>}
      {isConfirm ? (
        <Output text={prompt.question.prompt} />
      ) : (
        <Field
          label={prompt.question.prompt}
          type={prompt.question.kind === "secret" ? "password" : "text"}
          autoComplete="off"
          data-first-field
          value={text}
          onChange={setText}
          onKeyDown={(event) => isEnter(event) && reply()}
        />
      )}
    </Dialog>
  );
}
