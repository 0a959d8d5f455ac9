import { useState } from "react";
import { useTranslation } from "react-i18next";
import { saveConnection, testConnection, useKeyStatus, useServer } from "../../api/settings";
import type { AssistantSettings, Connection } from "../../api/types";
import { Button } from "../../ui/Button";
import { FaultNotice, Notice, Progress } from "../../ui/Feedback";
import { Choice, Field } from "../../ui/Form";
import { useTask } from "../../ui/useTask";
import styles from "./Settings.module.css";

export function ConnectionForm({ saved, onDone }: { saved: AssistantSettings; onDone: () => void }) {
  const { t } = useTranslation();
  const [connection, setConnection] = useState<Connection>({ settings: saved });
  const { settings, key } = connection;
  // The keyring is asked once an address is complete, not at each keystroke.
  const [keyAddress, setKeyAddress] = useState(saved.baseUrl);
  const keyStatus = useKeyStatus(keyAddress).data;
  const server = useServer(settings.baseUrl).data;

  const test = useTask((signal) => testConnection(connection, signal));
  const save = useTask(async (signal) => {
    const stored = await saveConnection(connection, signal);
    setKeyAddress(settings.baseUrl);
    const isNews = stored.saved && stored.memoryOnly && !keyStatus?.memoryOnly;
    if (!isNews) onDone();
  });
  const running = [test, save].find((task) => task.isRunning);
  const fault = save.fault ?? test.fault;

  function update(next: Connection) {
    setConnection(next);
    test.reset();
    save.reset();
  }
  const edit = (change: Partial<AssistantSettings>) => update({ settings: { ...settings, ...change }, key });
  const editKey = (newKey: string | undefined) => update({ settings, key: newKey });
  const keepsSavedKey = keyStatus?.saved && key === undefined;

  return (
    <form
      className={`stack ${styles.section}`}
      onSubmit={(event) => {
        event.preventDefault();
        save.start();
      }}
    >
      <Field
        label={t("settings.baseUrl")}
        hint={t("settings.baseUrlHint")}
        value={settings.baseUrl}
        onChange={(baseUrl) => edit({ baseUrl })}
        onBlur={() => setKeyAddress(settings.baseUrl)}
      />
      {server?.isExposed && (
        <Notice tone="warning">
          <Choice checked={settings.allowPlainHttp} onChange={(allowPlainHttp) => edit({ allowPlainHttp })}>
            {t("settings.allowPlainHttp", { host: server.host })}
          </Choice>
        </Notice>
      )}
      <Field label={t("settings.modelName")} value={settings.model} onChange={(model) => edit({ model })} />
      <Field
        type="password"
        autoComplete="off"
        label={t("settings.key")}
        placeholder={keepsSavedKey ? t("settings.keySaved") : ""}
        hint={!keyStatus?.memoryOnly && t("settings.keyHint")}
        value={key ?? ""}
        onChange={(text) => editKey(text || undefined)}
      />
      {keyStatus?.memoryOnly && <Notice tone="warning">{t("settings.noKeyring")}</Notice>}
      <Choice checked={settings.shareContent} onChange={(shareContent) => edit({ shareContent })}>
        {t("settings.shareContent")}
      </Choice>
      <p className="muted small">{t("settings.shareContentHint")}</p>
      {fault && <FaultNotice fault={fault} />}
      {test.hasSucceeded && <Notice tone="good">{t("settings.testPassed")}</Notice>}
      <div className="row">
        <Button onClick={test.start} disabled={Boolean(running)}>
          {t("settings.test")}
        </Button>
        {keepsSavedKey && <Button onClick={() => editKey("")}>{t("settings.removeKey")}</Button>}
        <div className="fill">{running && <Progress label={t("settings.waiting")} onCancel={running.cancel} />}</div>
        <Button look="primary" type="submit" disabled={Boolean(running)}>
          {t("settings.save")}
        </Button>
      </div>
    </form>
  );
}
