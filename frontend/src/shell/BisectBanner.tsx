import { SearchCheck } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useStatus } from "../api/changes";
import type { Bisect } from "../api/types";
import { mark, verdicts } from "../commands/bisect";
import { operate } from "../commands/operate";
import { CommandButton } from "../components/CommandButton";
import { useJob } from "../state/activity";
import { revealCommit } from "../state/selection";
import { Button } from "../ui/Button";
import { Banner } from "./Banner";

/** Says what to do next in a bisect, and takes the answer. */
export function BisectBanner({ bisect: { bad, hasGood, suspects } }: { bisect: Bisect }) {
  const { t } = useTranslation();
  const head = useStatus().data?.head ?? "";
  const isBusy = Boolean(useJob());
  const isAway = Boolean(suspects.next) && suspects.next !== head;
  const isOver = suspects.count > 0 && !suspects.next;

  function text() {
    if (!bad) return t("bisect.needsBad");
    if (!hasGood) return t("bisect.needsGood");
    if (isAway) return t("bisect.away");
    if (!isOver)
      return t("bisect.test", {
        id: head.slice(0, 7),
        suspects: suspects.count,
        count: Math.ceil(Math.log2(suspects.count)),
      });
    return suspects.count === 1
      ? t("bisect.found", { subject: bad.subject, author: bad.author })
      : t("bisect.foundAmong", { subject: bad.subject, count: suspects.count - 1 });
  }

  const actions = (
    <>
      {isAway && (
        <Button onClick={() => operate({ action: "checkout", target: suspects.next })}>{t("bisect.checkOut")}</Button>
      )}
      {suspects.next === head &&
        verdicts.map((verdict) => (
          // The second click of a double one would judge the next commit unseen. Disabling would drop the focus.
          <Button
            key={verdict}
            aria-disabled={isBusy}
            onClick={({ detail }) => !isBusy && detail < 2 && mark(verdict, head)}
          >
            {t(`bisect.answer.${verdict}`)}
          </Button>
        ))}
      {isOver && bad && <Button onClick={() => revealCommit(bad.id)}>{t("common.show")}</Button>}
      <CommandButton command="bisect.end" look="quiet">
        {t("bisect.end")}
      </CommandButton>
    </>
  );
  return (
    <Banner icon={<SearchCheck />} actions={actions}>
      {text()}
    </Banner>
  );
}
