import { FolderGit2, FolderOpen, X } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useSession } from "../../api/call";
import { faultOf } from "../../api/fault";
import { forgetRepository, useRecentRepositories } from "../../api/repositories";
import { attempt } from "../../ui/activity";
import { Button, IconButton } from "../../ui/Button";
import { FaultNotice } from "../../ui/Feedback";
import { splitPath } from "../../ui/File";
import { browse, open } from "./open";
import styles from "./Welcome.module.css";

export function Welcome() {
  const { t } = useTranslation();
  const launchError = useSession((session) => session.launchError);
  const recent = useRecentRepositories();
  return (
    <main className={styles.welcome}>
      <div className="stack">
        <h1>{t("welcome.title")}</h1>
        <p className="muted">{t("welcome.text")}</p>
        {launchError && <FaultNotice fault={launchError} />}
        {recent.error && <FaultNotice fault={faultOf(recent.error)} />}
        <Button look="primary" className={styles.open} onClick={browse}>
          <FolderOpen />
          {t("welcome.open")}
        </Button>
        {recent.data?.[0] && <h2>{t("welcome.recent")}</h2>}
        <ul>
          {recent.data?.map(({ path }) => (
            <li key={path} className="row">
              <Button look="quiet" className={styles.recent} onClick={() => open(path)} title={path}>
                <FolderGit2 className="muted" />
                {splitPath(path).name}
                <span className="fill muted small">{splitPath(path).folder}</span>
              </Button>
              <IconButton
                label={t("welcome.forget", { name: splitPath(path).name })}
                onClick={() => attempt(t("settings.saving"), () => forgetRepository(path))}
              >
                <X />
              </IconButton>
            </li>
          ))}
        </ul>
      </div>
    </main>
  );
}
