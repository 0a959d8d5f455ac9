import { useTranslation } from "react-i18next";
import { useHookRecipe } from "../../api/agents";
import { Unloaded } from "../../components/Unloaded";
import { Recipe } from "./Recipe";
import styles from "./Settings.module.css";

export function RecoveryPage() {
  const { t } = useTranslation();
  const query = useHookRecipe();
  return (
    <>
      <p className={styles.section}>{t("recovery.text")}</p>
      <section className={`stack ${styles.section}`}>
        <h3>{t("recovery.hook")}</h3>
        <p className="muted small">{t("recovery.hookText")}</p>
        {query.data ? <Recipe {...query.data} /> : <Unloaded query={query} />}
        <p className="muted small selectable">{t("recovery.others")}</p>
      </section>
    </>
  );
}
