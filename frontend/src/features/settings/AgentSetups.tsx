import { useState } from "react";
import { useTranslation } from "react-i18next";
import { setUpAgent, useAgentSetups, useSetupPreview } from "../../api/safeguards";
import type { AgentSetup, SetupRequest } from "../../api/types";
import { Dialog } from "../../components/Dialog";
import { FaultNotice } from "../../components/FaultNotice";
import { Unloaded } from "../../components/Unloaded";
import { say } from "../../locales/i18n";
import { useTask } from "../../state/useTask";
import { Button } from "../../ui/Button";
import { Badge, Notice, Output } from "../../ui/Feedback";
import styles from "./Settings.module.css";

/** One row for each agent, with the button that adds Belay to its configuration or takes it out. */
export function AgentSetups() {
  const { t } = useTranslation();
  const query = useAgentSetups();
  const [asked, setAsked] = useState<{ agent: AgentSetup; remove: boolean }>();
  if (!query.data) return <Unloaded query={query} />;
  return (
    <>
      <ul className={styles.setups}>
        {query.data.map((agent) => (
          <li key={agent.agent} className="row">
            <span className="fill">
              {agent.name} {!agent.isFound && <span className="muted small">{t("recovery.notFound")}</span>}
            </span>
            {agent.isSetUp && <Badge tone="good">{t("recovery.isSetUp")}</Badge>}
            {agent.hasAny && (
              <Button
                look="quiet"
                aria-label={t("recovery.removeFrom", { name: agent.name })}
                onClick={() => setAsked({ agent, remove: true })}
              >
                {t("recovery.remove")}
              </Button>
            )}
            {!agent.isSetUp && (
              <Button
                aria-label={t("recovery.setUpAgent", { name: agent.name })}
                onClick={() => setAsked({ agent, remove: false })}
              >
                {t("recovery.setUp")}
              </Button>
            )}
          </li>
        ))}
      </ul>
      {asked && (
        <SetupDialog
          name={asked.agent.name}
          request={{ agent: asked.agent.agent, remove: asked.remove }}
          onClose={() => setAsked(undefined)}
        />
      )}
    </>
  );
}

function SetupDialog({ name, request, onClose }: { name: string; request: SetupRequest; onClose: () => void }) {
  const { t } = useTranslation();
  const preview = useSetupPreview(request);
  const changes = preview.isError ? undefined : preview.data;
  const task = useTask(() => setUpAgent(request, changes ?? []));
  const footer = (
    <>
      <div className="fill" />
      <Button onClick={onClose}>{t(task.result ? "common.close" : "common.cancel")}</Button>
      {!task.result && (
        <Button look="primary" disabled={!changes?.length || task.isRunning} onClick={task.start}>
          {t("recovery.change")}
        </Button>
      )}
    </>
  );
  return (
    <Dialog
      title={t(request.remove ? "recovery.removeFrom" : "recovery.setUpAgent", { name })}
      description={t("recovery.changeText")}
      width={720}
      onClose={onClose}
      footer={footer}
    >
      {task.fault && <FaultNotice fault={task.fault} />}
      {task.result && <Notice tone="good">{say(task.result)}</Notice>}
      {!changes && <Unloaded query={preview} />}
      {changes?.map(({ file, diff }) => (
        <section key={file} aria-label={file} className="stack">
          <h3 className="selectable">{file}</h3>
          <Output text={diff} tall />
        </section>
      ))}
    </Dialog>
  );
}
