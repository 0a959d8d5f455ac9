import { useTranslation } from "react-i18next";
import { useSession } from "../../api/call";
import { FaultNotice } from "../../components/FaultNotice";
import { MissingProjects } from "../../components/MissingProjects";
import { RepositoryList } from "./RepositoryPicker";
import styles from "./Welcome.module.css";

export function Welcome() {
  const { t } = useTranslation();
  const launchError = useSession((session) => session.launchError);
  return (
    <main className={styles.welcome}>
      <div className="stack">
        <h1>{t("welcome.title")}</h1>
        <p className="muted">{t("welcome.text")}</p>
        {launchError && <FaultNotice fault={launchError} />}
        <MissingProjects />
        <RepositoryList />
      </div>
    </main>
  );
}
