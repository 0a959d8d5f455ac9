import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { useStatus } from "../api/changes";
import { useSituation } from "../api/conflicts";
import { faultOf } from "../api/fault";
import { isRunningHere, usePlans } from "../api/plans";
import { dismissNotice, mendRepository, useDamage } from "../api/timeline";
import type { SetAside } from "../api/types";
import { operate, preview } from "../commands/operate";
import { ComparedFiles } from "../components/ComparedFiles";
import { Dialog } from "../components/Dialog";
import { say } from "../locales/i18n";
import { attempt } from "../state/activity";
import { Button } from "../ui/Button";
import { Banner } from "./Banner";
import { BisectBanner } from "./BisectBanner";
import { PausedPlanBanner } from "./PausedPlanBanner";

/** What stays in sight in every view until it is dealt with. */
export function Banners() {
  return (
    <>
      <DamageBanner />
      <OperationBanners />
    </>
  );
}

function DamageBanner() {
  const { t } = useTranslation();
  const hasFailed = useStatus().isError;
  const damage = useDamage(hasFailed).data;
  if (!hasFailed || !damage) return null;
  const mend = <Button onClick={() => attempt(t("approval.running"), mendRepository)}>{t("shell.mend")}</Button>;
  return (
    <Banner alarming actions={mend}>
      {say(damage.message)}
    </Banner>
  );
}

function OperationBanners() {
  const { t } = useTranslation();
  const { data: situation, error } = useSituation();
  const branch = useStatus().data?.branch;
  const isRunning = usePlans(isRunningHere);
  if (error) return <Banner alarming>{say(faultOf(error).message)}</Banner>;
  if (!situation) return null;
  const { interrupted, setAside, stop, plan, bisect } = situation;
  // An operation that runs straight through has its work set aside only for a moment.
  const waiting = isRunning && !stop ? [] : setAside;
  return (
    <>
      {interrupted && (
        <Banner
          alarming
          actions={
            <>
              <Button onClick={() => preview({ action: "undo", target: interrupted.point })}>
                {t("shell.goBack")}
              </Button>
              <Button
                look="quiet"
                onClick={() => attempt(t("settings.saving"), () => dismissNotice(interrupted.point))}
              >
                {t("common.dismiss")}
              </Button>
            </>
          }
        >
          {t(interrupted.failed ? "shell.halfDone" : "shell.interrupted", { what: say(interrupted.title) })}
        </Banner>
      )}
      {bisect && <BisectBanner bisect={bisect} />}
      {plan && <PausedPlanBanner plan={plan} hasStop={Boolean(stop)} />}
      {waiting.map((work, index) => (
        <SetAsideBanner
          key={work.to}
          work={work}
          isNext={index === 0 && !stop}
          returnsByItself={!interrupted && work.branch === branch}
        />
      ))}
    </>
  );
}

const bringBack = () => operate({ action: "bring_back" });

/** Long enough for a command that is still running in a terminal to show itself. */
const settleTime = 1000;

function SetAsideBanner({
  work,
  isNext,
  returnsByItself,
}: {
  work: SetAside;
  isNext: boolean;
  returnsByItself: boolean;
}) {
  const { t } = useTranslation();
  const [isShown, setShown] = useState(false);

  // The operation ended in a terminal. Writing files while the user is still at work there could get in their way, so
  // the work comes back when they do.
  useEffect(() => {
    if (!isNext || !returnsByItself) return;
    const timer = setInterval(() => {
      if (!document.hasFocus()) return;
      clearInterval(timer);
      void bringBack();
    }, settleTime);
    return () => clearInterval(timer);
  }, [isNext, returnsByItself]);

  const text = t(isNext ? "shell.setAsideWaits" : "shell.setAside", { count: work.files.length });
  const actions = (
    <>
      <Button look="quiet" onClick={() => setShown(true)}>
        {t("common.show")}
      </Button>
      {isNext && <Button onClick={bringBack}>{t("shell.bringBack")}</Button>}
    </>
  );
  return (
    <>
      <Banner actions={actions}>{text}</Banner>
      {isShown && (
        <Dialog
          title={t("shell.setAsideTitle")}
          description={say(work.for)}
          width={980}
          onClose={() => setShown(false)}
        >
          <ComparedFiles items={work.files.map((file) => ({ file, from: work.from, to: work.to }))} />
        </Dialog>
      )}
    </>
  );
}
