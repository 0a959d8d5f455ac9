import { useState } from "react";
import { useTranslation } from "react-i18next";
import { checkedTree } from "../../api/assistant";
import type { Draft } from "../../api/types";
import { FaultNotice } from "../../components/FaultNotice";
import card from "../../components/PlanCard.module.css";
import { joined, useCommitMessage } from "../../state/commitDraft";
import { useTask } from "../../state/useTask";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Feedback";
import styles from "./Assistant.module.css";

/** A commit message on offer. Using it fills the form, and never commits. */
export function DraftCard({ draft, isDone }: { draft: Draft; isDone: boolean }) {
  const { t } = useTranslation();
  const { edit, ...form } = useCommitMessage();
  const [warnings, setWarnings] = useState<string[]>([]);
  const { summary, description } = draft;
  const isInForm = joined(form) === joined(draft);

  function fill() {
    edit({ summary, description });
    setWarnings([]);
  }
  const use = useTask(async (signal) => {
    const isOutdated = (await checkedTree(signal)) !== draft.tree || form.amend !== Boolean(draft.amends);
    const found = [
      isOutdated && t("assistant.draft.outdated"),
      joined(form).trim() !== "" && t("assistant.draft.replaces"),
    ].filter((warning) => warning !== false);
    if (found.length > 0) setWarnings(found);
    else fill();
  });

  return (
    <article className={`stack ${card.card}`} aria-label={t("assistant.draft.title")}>
      <h3 className="strong selectable">{summary}</h3>
      {description && <p className={`selectable ${styles.description}`}>{description}</p>}
      {isDone && !draft.isWhole && <Notice tone="warning">{t("assistant.draft.unfinished")}</Notice>}
      {use.fault && <FaultNotice fault={use.fault} />}
      {warnings.length > 0 ? (
        <>
          <Notice tone="warning">{warnings.join(" ")}</Notice>
          <div className="row">
            <Button onClick={fill}>{t("assistant.draft.useAnyway")}</Button>
            <Button look="quiet" onClick={() => setWarnings([])}>
              {t("common.cancel")}
            </Button>
          </div>
        </>
      ) : (
        <div className="row">
          <Button look="primary" disabled={!draft.isWhole || isInForm} onClick={use.start}>
            {t(isInForm ? "assistant.draft.used" : "assistant.draft.use")}
          </Button>
        </div>
      )}
    </article>
  );
}
