import { Search } from "lucide-react";
import { useTranslation } from "react-i18next";
import { findServers } from "../../api/settings";
import type { AssistantSettings } from "../../api/types";
import { FaultNotice } from "../../components/FaultNotice";
import { Progress } from "../../components/Progress";
import { useTask } from "../../state/useTask";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Feedback";
import styles from "./Settings.module.css";

interface Props {
  chosen: AssistantSettings;
  onChoose: (baseUrl: string, model: string) => void;
}

/** Looks for servers on this computer, but only when asked to, and offers their models. */
export function FoundModels({ chosen, onChoose }: Props) {
  const { t } = useTranslation();
  const find = useTask(findServers);
  return (
    <>
      <div className="row">
        <Button onClick={find.start} disabled={find.isRunning}>
          <Search size={14} />
          {t("settings.find")}
        </Button>
        {find.isRunning && <Progress label={t("settings.waiting")} onCancel={find.cancel} />}
      </div>
      {find.fault && <FaultNotice fault={find.fault} />}
      {find.result?.length === 0 && <Notice tone="warning">{t("settings.noneFound")}</Notice>}
      {find.result?.map(({ baseUrl, models }) => (
        <fieldset key={baseUrl} className={`${styles.clients} ${styles.models}`}>
          <legend className="muted small">{baseUrl}</legend>
          {models.length === 0 && <p className="muted small">{t("settings.noModels")}</p>}
          {models.map((model) => (
            <Button
              key={model}
              look="quiet"
              aria-pressed={baseUrl === chosen.baseUrl && model === chosen.model}
              onClick={() => onChoose(baseUrl, model)}
            >
              {model}
            </Button>
          ))}
        </fieldset>
      ))}
    </>
  );
}
