import { useState } from "react";
import { useTranslation } from "react-i18next";
import { obstacleToBatch, previewTogether } from "../../api/batch";
import { decline } from "../../api/plans";
import { askedSteps } from "../../api/steps";
import type { Plan } from "../../api/types";
import { FaultNotice } from "../../components/FaultNotice";
import { PlanCard, proposerOf, titleOf } from "../../components/PlanCard";
import { Progress } from "../../components/Progress";
import { attempt } from "../../state/activity";
import { useTask } from "../../state/useTask";
import { Button } from "../../ui/Button";
import type { WhyDisabled } from "../../ui/command";
import { DismissButton } from "../../ui/Feedback";
import { List } from "../../ui/List";
import { everything, type ListSelection } from "../../ui/listSelection";
import { useListSelection } from "../../ui/useListSelection";
import styles from "./Inbox.module.css";

const planHeight = 44;
/** Half a row shows that there are more below. */
const visibleRows = 5.5;

const idOf = (plan: Plan) => plan.planId;

/** Two or more plans that wait: a list to select from, and the card of the current one. */
export function WaitingPlans({ plans }: { plans: Plan[] }) {
  const { t } = useTranslation();
  const [chosen, setChosen] = useState<ListSelection>();
  const selection = useListSelection(plans, {
    keyOf: idOf,
    fallback: plans[0],
    held: { value: chosen, onChange: setChosen },
  });
  const together = useTask((signal) => previewTogether(selection.items, signal));
  const harmless = plans.filter((plan) => !obstacleToBatch(plan));
  const declineAll = () => attempt(t("inbox.declineAll"), () => Promise.all(plans.map(idOf).map((id) => decline(id))));

  function whyNotTogether(): WhyDisabled {
    for (const plan of selection.items) {
      const obstacle = obstacleToBatch(plan);
      if (obstacle) return t("batch.cannotJoin", { what: titleOf(plan), why: t(`batch.obstacles.${obstacle}`) });
    }
    return false;
  }

  function renderSelected() {
    if (!selection.hasSeveral) return selection.current && <PlanCard id={selection.current.planId} withProposer />;
    const whyDisabled = whyNotTogether();
    return (
      <>
        {whyDisabled && <p className={`small ${styles.obstacle}`}>{whyDisabled}</p>}
        {together.fault && <FaultNotice fault={together.fault} action={<DismissButton onClick={together.reset} />} />}
        {together.isRunning && <Progress label={t("common.previewing")} onCancel={together.cancel} />}
        <Button look="primary" whyDisabled={whyDisabled} disabled={together.isRunning} onClick={together.start}>
          {t("batch.preview", { count: selection.items.length })}
        </Button>
      </>
    );
  }

  return (
    <>
      <div className="row">
        <Button
          whyDisabled={harmless.length < 2 && t("why.fewHarmless")}
          onClick={() => setChosen(everything(chosen, harmless.map(idOf)))}
        >
          {t("batch.selectHarmless")}
        </Button>
        <span className="fill" />
        <Button look="quiet" onClick={declineAll}>
          {t("inbox.declineAll")}
        </Button>
      </div>
      <div className={styles.waiting} style={{ height: Math.min(plans.length, visibleRows) * planHeight + 2 }}>
        <List
          label={t("inbox.waiting")}
          count={plans.length}
          height={planHeight}
          selection={selection}
          renderRow={(index) => plans[index] && <Row plan={plans[index]} />}
          isFirstField
        />
      </div>
      {renderSelected()}
    </>
  );
}

function Row({ plan }: { plan: Plan }) {
  const { t } = useTranslation();
  const obstacle = obstacleToBatch(plan);
  const count = askedSteps(plan.preview).length;
  const facts = [proposerOf(plan), count > 1 && t("plan.steps", { count })];
  return (
    <div className={styles.plan}>
      <span className="clip">{titleOf(plan)}</span>
      <span className="row small">
        <span className="clip muted">{facts.filter(Boolean).join(" · ")}</span>
        {obstacle && (
          <span className={styles.obstacle}>{t("batch.alone", { why: t(`batch.obstacles.${obstacle}`) })}</span>
        )}
      </span>
    </div>
  );
}
