import { useTranslation } from "react-i18next";
import { testConnection } from "../../api/settings";
import type { AssistantSettings } from "../../api/types";
import { FaultNotice } from "../../components/FaultNotice";
import { Progress } from "../../components/Progress";
import { useTask } from "../../state/useTask";
import { Button } from "../../ui/Button";
import styles from "./Assistant.module.css";

/** Offers the connection test, without which a small model would be left to its tools. */
export function Untested({ settings }: { settings: AssistantSettings }) {
  const { t } = useTranslation();
  const test = useTask((signal) => testConnection({ settings, context: "", key: "" }, signal));
  return (
    <div className={`stack ${styles.untested}`}>
      <p className="muted small">{t("assistant.untested")}</p>
      {test.fault && <FaultNotice fault={test.fault} />}
      <div className="row">
        {test.isRunning ? (
          <Progress label={t("settings.waiting")} onCancel={test.cancel} />
        ) : (
          <Button onClick={test.start}>{t("assistant.test")}</Button>
        )}
      </div>
    </div>
  );
}
