import { useTranslation } from "react-i18next";
import { dismissDeviation, usePlans } from "../api/plans";
import { goBackBefore } from "../commands/operate";
import { titleOf } from "../components/PlanCard";
import { say } from "../locales/i18n";
import { Button } from "../ui/Button";
import { DismissButton, Notice } from "../ui/Feedback";

/** Says that the last operation did not end as its preview showed. */
export function Deviation() {
  const { t } = useTranslation();
  const plan = usePlans((plans) => plans.deviated);
  if (!plan?.result.deviation) return null;
  const actions = (
    <>
      <Button onClick={() => goBackBefore(plan)}>{t("shell.goBack")}</Button>
      <DismissButton onClick={dismissDeviation} />
    </>
  );
  return (
    <div role="alert">
      <Notice tone="warning" action={actions}>
        <p className="strong">{t("shell.notAsPreviewed", { what: titleOf(plan) })}</p>
        <p>{t("shell.deviation", { how: say(plan.result.deviation) })}</p>
      </Notice>
    </div>
  );
}
