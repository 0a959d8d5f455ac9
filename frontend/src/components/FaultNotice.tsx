import type { ReactNode } from "react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Fault } from "../api/types";
import { say } from "../locales/i18n";
import { askForIdentity } from "../state/identity";
import { Button } from "../ui/Button";
import { Notice, Output } from "../ui/Feedback";
import { useReadableWidth } from "../ui/SidePanel";

function NoIdentityNotice({ fault, action }: { fault: Fault; action?: ReactNode }) {
  const { t } = useTranslation();
  return (
    <Notice tone="error" action={action}>
      <div className="stack">
        <p>{say(fault.message)}</p>
        <p>
          <Button onClick={askForIdentity}>{t("identity.open")}</Button>
        </p>
      </div>
    </Notice>
  );
}

/** What went wrong and what to do next, with the other program's own output at most one click away. */
export function FaultNotice({ fault, action }: { fault: Fault; action?: ReactNode }) {
  if (fault.code === "no_identity") return <NoIdentityNotice fault={fault} action={action} />;
  // A hook's output is the explanation itself, and git does not always say that a hook refused.
  const isExplanation = fault.code.endsWith("_rejected") || fault.code === "git_failed";
  return (
    <Notice tone={fault.code === "cancelled" ? "info" : "error"} action={action}>
      {say(fault.message)}
      {fault.detail && <FaultDetail key={fault.code} text={fault.detail} startsOpen={isExplanation} />}
    </Notice>
  );
}

function FaultDetail({ text, startsOpen }: { text: string; startsOpen: boolean }) {
  const { t } = useTranslation();
  const [isOpen, setOpen] = useState(startsOpen);
  useReadableWidth(isOpen);
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{t("common.output")}</summary>
      <Output text={text.trimEnd()} fromEnd />
    </details>
  );
}
