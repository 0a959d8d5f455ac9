import { Terminal, X } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useGitLog } from "../../api/timeline";
import { clockTime, secondsOf } from "../../locales/time";
import { IconButton } from "../../ui/Button";
import { Badge, Output, Placeholder, Unloaded } from "../../ui/Feedback";
import { Pane } from "../../ui/Pane";
import { Tail } from "../../ui/Tail";
import styles from "./GitLog.module.css";

/** Each git command that wrote, with its output, the newest at the bottom. */
export function GitLogPane({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation();
  const query = useGitLog();
  const header = (
    <>
      <h2 className="fill">{t("log.title")}</h2>
      <IconButton label={t("common.close")} onClick={onClose}>
        <X />
      </IconButton>
    </>
  );
  return (
    <Pane label={t("log.title")} header={header} shaded>
      {!query.data ? (
        <Unloaded query={query} />
      ) : query.data.length === 0 ? (
        <Placeholder icon={<Terminal />}>{t("log.none")}</Placeholder>
      ) : (
        <Tail>
          <ul className={`selectable ${styles.commands}`}>
            {query.data.map(({ number, time, command, output, exitCode }) => (
              <li key={number}>
                <time className="muted small">{clockTime(secondsOf(time))}</time>
                <div>
                  <code>{command}</code> {exitCode !== 0 && <Badge tone="warning">{t("log.exit", { exitCode })}</Badge>}
                  {output.trim() && <Output text={output.trim()} />}
                </div>
              </li>
            ))}
          </ul>
        </Tail>
      )}
    </Pane>
  );
}
