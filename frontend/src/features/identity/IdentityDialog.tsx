import { type KeyboardEvent, useState } from "react";
import { useTranslation } from "react-i18next";
import { perform } from "../../api/plans";
import { Dialog } from "../../components/Dialog";
import { FaultNotice } from "../../components/FaultNotice";
import { Progress } from "../../components/Progress";
import { closeIdentityDialog, useIdentityDialog } from "../../state/identity";
import { useTask } from "../../state/useTask";
import { Button } from "../../ui/Button";
import { Choice, Field, isEnter } from "../../ui/Form";

export function IdentityDialog() {
  const { isOpen } = useIdentityDialog();
  return isOpen && <OpenIdentityDialog />;
}

function OpenIdentityDialog() {
  const { t } = useTranslation();
  const [name, setName] = useState("");
  const [email, setEmail] = useState("");
  const [global, setGlobal] = useState(false);
  const save = useTask(async (signal) => {
    await perform({ action: "identity_set", identity: { name, email, global } }, signal);
    closeIdentityDialog();
  });
  const isReady = !save.isRunning && name.trim() !== "" && email.trim() !== "";
  const saveOnEnter = (event: KeyboardEvent) => isEnter(event) && isReady && save.start();

  const footer = (
    <>
      <div className="fill">{save.isRunning && <Progress label={t("settings.saving")} onCancel={save.cancel} />}</div>
      <Button onClick={closeIdentityDialog} disabled={save.isRunning}>
        {t("common.cancel")}
      </Button>
      <Button look="primary" onClick={save.start} disabled={!isReady}>
        {t("settings.save")}
      </Button>
    </>
  );
  return (
    <Dialog
      title={t("identity.title")}
      description={t("identity.text")}
      width={500}
      onClose={save.isRunning ? undefined : closeIdentityDialog}
      footer={footer}
    >
      <Field label={t("identity.name")} value={name} onChange={setName} onKeyDown={saveOnEnter} data-first-field />
      <Field label={t("identity.email")} value={email} onChange={setEmail} onKeyDown={saveOnEnter} />
      <Choice checked={global} onChange={setGlobal}>
        {t("identity.global")}
      </Choice>
      {save.fault && <FaultNotice fault={save.fault} />}
    </Dialog>
  );
}
