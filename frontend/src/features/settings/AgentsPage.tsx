import { Plug } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { setMcpEnabled, useAgentStatus, useRecipes } from "../../api/agents";
import { FaultNotice } from "../../components/FaultNotice";
import { Unloaded } from "../../components/Unloaded";
import { clockTime } from "../../locales/time";
import { attempt } from "../../state/activity";
import { Button } from "../../ui/Button";
import { Choice } from "../../ui/Form";
import { Recipe } from "./Recipe";
import styles from "./Settings.module.css";

export function AgentsPage() {
  const { t } = useTranslation();
  const query = useAgentStatus();
  const agents = query.data;
  if (!agents) return <Unloaded query={query} />;
  return (
    <>
      <section className={`stack ${styles.section}`}>
        <Choice checked={agents.enabled} onChange={(on) => attempt(t("settings.saving"), () => setMcpEnabled(on))}>
          {t("agents.enable")}
        </Choice>
        <p className="muted small">{t("agents.enableHint")}</p>
        {agents.problem && <FaultNotice fault={agents.problem} />}
        {agents.enabled && agents.clients.length === 0 && <p className="muted">{t("agents.nobody")}</p>}
        <ul aria-label={t("agents.connected")} hidden={agents.clients.length === 0}>
          {agents.clients.map(({ id, name, since }) => (
            <li key={id} className="row">
              <Plug size={14} />
              <span className="fill">{name}</span>
              <span className="muted small">{t("agents.since", { time: clockTime(since) })}</span>
            </li>
          ))}
        </ul>
      </section>
      <Recipes />
    </>
  );
}

function Recipes() {
  const { t } = useTranslation();
  const query = useRecipes();
  const [index, choose] = useState(0);
  const chosen = query.data?.[index];
  if (!chosen) return <Unloaded query={query} />;
  return (
    <section className={`stack ${styles.section}`}>
      <h3>{t("agents.connect")}</h3>
      <div className={styles.clients}>
        {query.data?.map(({ client }, i) => (
          <Button key={client} look="quiet" aria-pressed={i === index} onClick={() => choose(i)}>
            {client}
          </Button>
        ))}
      </div>
      <Recipe {...chosen} />
    </section>
  );
}
