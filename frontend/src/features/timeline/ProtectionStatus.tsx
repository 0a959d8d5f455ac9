import { Shield, ShieldAlert, ShieldCheck } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useProtection } from "../../api/timeline";
import { secondsOf, shortAge } from "../../locales/time";
import { showFault } from "../../state/activity";
import { show } from "../../state/layout";
import { Button } from "../../ui/Button";
import { useNow } from "../../ui/useNow";
import styles from "./Timeline.module.css";

/** What is protected, for the status bar. */
export function ProtectionStatus() {
  const { t } = useTranslation();
  const now = useNow();
  const protection = useProtection().data;
  if (!protection) return null;
  const { worktrees, polling, unsaved, problem, mirrorProblem } = protection.status;
  const { latest, skipped = [] } = protection.points;

  const age = latest ? shortAge(secondsOf(latest), now) : "";
  const facts = [
    unsaved ? t("protection.saving") : t("protection.on", { count: worktrees }),
    mirrorProblem && t("protection.onlyInside"),
    polling && t("protection.polling"),
    skipped.length > 0 && t("protection.skipped", { names: skipped.join(t("common.listSeparator")) }),
    latest && (age === t("time.now") ? t("protection.latestNow") : t("protection.latest", { age })),
  ];
  const fault = problem ?? mirrorProblem;
  const isPartial = Boolean(fault) || polling || skipped.length > 0;
  const Whole = worktrees > 0 && !unsaved ? ShieldCheck : Shield;
  const Icon = isPartial ? ShieldAlert : Whole;

  function summary() {
    if (problem) return t("protection.failing");
    if (worktrees === 0) return t("protection.starting");
    return facts.filter(Boolean).join(" · ");
  }

  return (
    <Button
      look="quiet"
      className={styles.protection}
      data-partial={isPartial}
      title={skipped.length > 0 ? [t("protection.skippedWhy"), ...skipped].join("\n") : undefined}
      onClick={() => (fault ? showFault(fault) : show({ view: "timeline" }))}
    >
      <Icon size={14} />
      <span className="clip">{summary()}</span>
    </Button>
  );
}
