import { X } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useSession } from "../api/call";
import { useRecentRepositories, useTabs } from "../api/repositories";
import { nameOf } from "../commands/repositoryList";
import { closeTab, showTab } from "../commands/tabs";
import { Button, IconButton } from "../ui/Button";
import { Badge } from "../ui/Feedback";
import styles from "./Shell.module.css";

/** The open repositories. One that is alone, and on show, needs no tab. */
export function Tabs() {
  const tabs = useTabs();
  const current = useSession((session) => session.repository?.path);
  return tabs.length > (current ? 1 : 0) && <Strip current={current} />;
}

function Strip({ current }: { current?: string }) {
  const { t } = useTranslation();
  const known = useRecentRepositories().data;
  return (
    <ul className={styles.tabs} aria-label={t("tabs.title")}>
      {useTabs().map(({ path, waiting }) => {
        const name = nameOf(known?.find((other) => other.path === path) ?? { path });
        const isCurrent = path === current;
        return (
          <li key={path} data-current={isCurrent}>
            <Button
              look="quiet"
              title={path}
              aria-label={t("tabs.show", { name })}
              aria-current={isCurrent}
              onClick={() => showTab(path)}
            >
              <span className="clip">{name}</span>
              {!isCurrent && waiting > 0 && <Badge tone="warning">{t("tabs.waiting", { count: waiting })}</Badge>}
            </Button>
            <IconButton label={t("tabs.closeNamed", { name })} onClick={() => closeTab(path)}>
              <X size={13} />
            </IconButton>
          </li>
        );
      })}
    </ul>
  );
}
