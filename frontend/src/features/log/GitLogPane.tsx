import { Terminal, X } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useGitLog } from "../../api/timeline";
import { Unloaded } from "../../components/Unloaded";
import { IconButton } from "../../ui/Button";
import { Placeholder } from "../../ui/Feedback";
import { Pane } from "../../ui/Pane";
import { Commands } from "./Commands";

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

  function renderLog() {
    if (!query.data) return <Unloaded query={query} />;
    if (query.data.length === 0) return <Placeholder icon={<Terminal />}>{t("log.none")}</Placeholder>;
    return <Commands commands={query.data} />;
  }

  return (
    <Pane label={t("log.title")} header={header} shaded>
      {renderLog()}
    </Pane>
  );
}
