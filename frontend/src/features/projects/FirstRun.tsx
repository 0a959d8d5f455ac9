import { useTranslation } from "react-i18next";
import { create } from "zustand";
import { useProjectsFolder } from "../../api/projects";
import { setService, useService } from "../../api/safeguards";
import { remember } from "../../api/stored";
import { attempt } from "../../state/activity";
import { showSettings } from "../../state/layout";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Feedback";

const useFirstRun = create(() => ({ isRead: false }));

remember(useFirstRun, "firstRun", ({ isRead }) => ({ isRead }));

/** Says what is saved and where, until the user has read it. */
export function FirstRun() {
  const { isRead } = useFirstRun();
  return isRead ? null : <Introduction />;
}

function Introduction() {
  const { t } = useTranslation();
  const folder = useProjectsFolder().data ?? "…";
  const isInstalled = useService().data?.installed;
  const actions = (
    <>
      {!isInstalled && (
        <Button onClick={() => attempt(t("settings.saving"), () => setService(true))}>{t("firstRun.service")}</Button>
      )}
      <Button onClick={() => showSettings("recovery")}>{t("firstRun.agents")}</Button>
      <Button look="quiet" onClick={() => useFirstRun.setState({ isRead: true })}>
        {t("firstRun.done")}
      </Button>
    </>
  );
  return (
    <aside aria-label={t("firstRun.title")}>
      <Notice tone="info" action={actions}>
        <p className="strong">{t("firstRun.what")}</p>
        <p className="small">
          {t("firstRun.where", { folder })} {t(isInstalled ? "firstRun.always" : "firstRun.onlyNow")}
        </p>
      </Notice>
    </aside>
  );
}
