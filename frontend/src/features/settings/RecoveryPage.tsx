import { useTranslation } from "react-i18next";
import { useHookRecipe } from "../../api/agents";
import { useCommandLine } from "../../api/installation";
import { Unloaded } from "../../components/Unloaded";
import { Snippet } from "../../ui/Snippet";
import { Recipe } from "./Recipe";
import styles from "./Settings.module.css";

const isQuotedOnWindows = (program: string) => /^"[a-z]:/i.test(program);

export function RecoveryPage() {
  const { t } = useTranslation();
  const query = useHookRecipe();
  const program = useCommandLine().data;
  return (
    <>
      <section className={`stack ${styles.section}`}>
        <p>{t("recovery.text")}</p>
        {program && <Snippet label={t("recovery.noWindow")} text={`${program} watch`} />}
        {program && isQuotedOnWindows(program) && <p className="muted small">{t("recovery.powerShell")}</p>}
      </section>
      <section className={`stack ${styles.section}`}>
        <h3>{t("recovery.hook")}</h3>
        <p className="muted small">{t("recovery.hookText")}</p>
        {query.data ? <Recipe {...query.data} /> : <Unloaded query={query} />}
        {program && <Snippet label={t("recovery.others")} text={`${program} recovery save --auto`} />}
      </section>
    </>
  );
}
