import { useState } from "react";
import { useTranslation } from "react-i18next";
import {
  listModels,
  removeKey,
  saveConnection,
  testConnection,
  useKeyStatus,
  usePresets,
  useServer,
} from "../../api/settings";
import type { AssistantSettings, Connection } from "../../api/types";
import { FaultNotice } from "../../components/FaultNotice";
import { Progress } from "../../components/Progress";
import { useTask } from "../../state/useTask";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Feedback";
import { Choice, Field, isEnter, Options } from "../../ui/Form";
import { forgetSaved, useDrafts } from "./drafts";
import { FoundModels } from "./FoundModels";
import styles from "./Settings.module.css";

const isSame = (a: Connection, b: Connection) =>
  a.key === b.key &&
  a.context === b.context &&
  (["baseUrl", "model", "stream", "allowPlainHttp", "method"] as const).every(
    (name) => a.settings[name] === b.settings[name],
  );

export function ConnectionForm({ saved, onDone }: { saved: AssistantSettings; onDone: () => void }) {
  const { t } = useTranslation();
  const unchanged: Connection = { settings: saved, context: String(saved.contextTokens || ""), key: "" };
  const draft = useDrafts((drafts) => drafts.assistant);
  const connection = draft ?? unchanged;
  const { settings, key } = connection;
  // The keyring is asked once an address is complete, not at each keystroke.
  const [keyAddress, setKeyAddress] = useState(settings.baseUrl);
  const keyStatus = useKeyStatus(keyAddress).data;
  const server = useServer(settings.baseUrl).data;

  // It may start in the same moment as an edit, so it reads the draft afresh.
  const test = useTask((signal) => testConnection(useDrafts.getState().assistant ?? unchanged, signal));
  const presets = usePresets().data ?? [];
  const list = useTask((signal) => listModels(connection, signal));
  const save = useTask(async (signal) => {
    const stored = await saveConnection(connection, signal);
    forgetSaved("assistant", connection);
    setKeyAddress(settings.baseUrl);
    const isNews = stored.saved && stored.memoryOnly && !keyStatus?.memoryOnly;
    if (!isNews) onDone();
  });
  const remove = useTask((signal) => removeKey(keyAddress, signal));
  const running = [test, list, save, remove].find((task) => task.isRunning);
  const fault = remove.fault ?? save.fault ?? test.fault ?? list.fault;

  function update(next: Connection) {
    useDrafts.setState({ assistant: isSame(next, unchanged) ? undefined : next });
    test.reset();
    save.reset();
    remove.reset();
  }
  const edit = (change: Partial<AssistantSettings>) => update({ ...connection, settings: { ...settings, ...change } });
  // Consent to plain HTTP is for one address.
  function editAddress(baseUrl: string, more: Partial<Connection> = {}) {
    update({ ...connection, settings: { ...settings, baseUrl, allowPlainHttp: false }, ...more });
    list.reset();
  }
  const keepsSavedKey = keyStatus?.saved && key === "" && keyAddress !== "";

  return (
    <fieldset
      className={`stack ${styles.section}`}
      onKeyDown={(event) => isEnter(event) && event.target instanceof HTMLInputElement && !running && save.start()}
    >
      <div className={styles.clients}>
        {presets.map(({ name, baseUrl }) => (
          <Button
            key={name}
            look="quiet"
            aria-pressed={baseUrl === settings.baseUrl}
            onClick={() => {
              editAddress(baseUrl, { key: "" }); // a key that was typed is for the other server
              setKeyAddress(baseUrl);
            }}
          >
            {name}
          </Button>
        ))}
      </div>
      <FoundModels
        chosen={settings}
        onChoose={(baseUrl, model) => {
          update({ ...connection, settings: { ...settings, baseUrl, model, allowPlainHttp: false }, key: "" });
          list.reset();
          setKeyAddress(baseUrl);
          test.start();
        }}
      />
      <Field
        label={t("settings.baseUrl")}
        hint={settings.baseUrl.includes("{") && t("settings.braces")}
        value={settings.baseUrl}
        onChange={(baseUrl) => editAddress(baseUrl)}
        onBlur={() => setKeyAddress(settings.baseUrl)}
      />
      {server?.isExposed && (
        <Notice tone="warning">
          <Choice checked={settings.allowPlainHttp} onChange={(allowPlainHttp) => edit({ allowPlainHttp })}>
            {t("settings.allowPlainHttp", { host: server.host })}
          </Choice>
        </Notice>
      )}
      <Field
        type="password"
        autoComplete="off"
        label={t("settings.key")}
        placeholder={keepsSavedKey ? t("settings.keySaved") : ""}
        hint={!keyStatus?.memoryOnly && t("settings.keyHint")}
        value={key}
        onChange={(text) => update({ ...connection, key: text })}
      />
      {keyStatus?.memoryOnly && <Notice tone="warning">{t("settings.noKeyring")}</Notice>}
      <div className={styles.model}>
        <Field label={t("settings.modelName")} value={settings.model} onChange={(model) => edit({ model })} />
        <Button onClick={list.start} disabled={Boolean(running)}>
          {t("settings.listModels")}
        </Button>
        <Field
          label={t("settings.context")}
          placeholder={t("settings.contextAutomatic")}
          value={connection.context}
          onChange={(context) => update({ ...connection, context })}
        />
      </div>
      {list.result && <Models names={list.result} typed={settings.model} onChoose={(model) => edit({ model })} />}
      <Options
        label={t("settings.method")}
        options={{
          automatic: t("settings.methods.automatic"),
          tools: t("settings.methods.tools"),
          guided: t("settings.methods.guided"),
        }}
        value={settings.method}
        onChange={(method) => edit({ method })}
      />
      <Choice checked={settings.stream} onChange={(stream) => edit({ stream })}>
        {t("settings.stream")}
      </Choice>
      {fault && <FaultNotice fault={fault} />}
      {test.hasSucceeded && (
        <Notice tone="good">{t(test.result === "tools" ? "settings.testPassed" : "settings.testGuided")}</Notice>
      )}
      {remove.hasSucceeded && <Notice tone="good">{t("settings.keyRemoved")}</Notice>}
      <div className="row">
        <Button onClick={test.start} disabled={Boolean(running)}>
          {t("settings.test")}
        </Button>
        {keepsSavedKey && (
          <Button onClick={remove.start} disabled={Boolean(running)}>
            {t("settings.removeKey")}
          </Button>
        )}
        <div className="fill">{running && <Progress label={t("settings.waiting")} onCancel={running.cancel} />}</div>
        {draft && <span className="muted small">{t("settings.unsaved")}</span>}
        <Button look="primary" onClick={save.start} disabled={Boolean(running)}>
          {t("settings.save")}
        </Button>
      </div>
    </fieldset>
  );
}

/** A server's models. What is typed narrows them, since some servers have hundreds. */
function Models({ names, typed, onChoose }: { names: string[]; typed: string; onChoose: (name: string) => void }) {
  const { t } = useTranslation();
  if (names.length === 0) return <Notice tone="warning">{t("settings.noModels")}</Notice>;
  const matching = names.filter((name) => name.toLowerCase().includes(typed.trim().toLowerCase()));
  return (
    <div className={`${styles.clients} ${styles.models}`}>
      {(matching.length === 0 || names.includes(typed) ? names : matching).map((name) => (
        <Button key={name} look="quiet" aria-pressed={name === typed} onClick={() => onChoose(name)}>
          {name}
        </Button>
      ))}
    </div>
  );
}
