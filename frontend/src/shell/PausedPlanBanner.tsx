import { CirclePause } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { PausedPlan } from "../api/types";
import { abortLabel, continueLabel } from "../commands/paused";
import { CommandButton } from "../components/CommandButton";
import { Dialog } from "../components/Dialog";
import { say } from "../locales/i18n";
import { Button } from "../ui/Button";
import { Banner } from "./Banner";
import styles from "./Shell.module.css";

/** Says what a plan has still to run. At a stop, the ways on are beside the conflicts. */
export function PausedPlanBanner({ plan, hasStop }: { plan: PausedPlan; hasStop: boolean }) {
  const { t } = useTranslation();
  const [isShown, setShown] = useState(false);
  const { title, rest, isBehindStop } = plan;
  const count = rest.length;
  if (count === 0) {
    return <Banner icon={<CirclePause />}>{t("pausedPlan.atLastStep", { what: say(title) })}</Banner>;
  }

  const steps = rest.map(say);
  const actions = (
    <>
      <Button look="quiet" onClick={() => setShown(true)}>
        {t("pausedPlan.show")}
      </Button>
      <CommandButton command="plan.dropSteps" look="quiet">
        {t("pausedPlan.drop")}
      </CommandButton>
      {!hasStop && (
        <>
          <CommandButton command="operation.abort">{abortLabel(plan)}</CommandButton>
          <CommandButton command="operation.continue" look="primary">
            {continueLabel(plan)}
          </CommandButton>
        </>
      )}
    </>
  );
  return (
    <>
      <Banner icon={<CirclePause />} actions={actions}>
        {t(isBehindStop ? "pausedPlan.behindStop" : "pausedPlan.waits", {
          count,
          steps: steps.join(t("pausedPlan.then")),
        })}
      </Banner>
      {isShown && (
        <Dialog title={t("pausedPlan.rest")} description={say(title)} width={620} onClose={() => setShown(false)}>
          <ol className={`selectable ${styles.rest}`}>
            {steps.map((step, index) => (
              <li key={index}>{step}</li>
            ))}
          </ol>
        </Dialog>
      )}
    </>
  );
}
