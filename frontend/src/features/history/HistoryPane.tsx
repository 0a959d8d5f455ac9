import { useTranslation } from "react-i18next";
import { Group, Panel } from "react-resizable-panels";
import { Divider, Pane } from "../../ui/Pane";
import { select, useSelection } from "../../ui/selection";
import { useWidth } from "../../ui/useWidth";
import { CommitDetails } from "./CommitDetails";
import { CommitList } from "./CommitList";
import styles from "./History.module.css";

/** The share of the pane's width that the graph may take. */
const graphShare = 0.35;

export function HistoryPane() {
  const selected = useSelection();
  const { t } = useTranslation();
  const [width, measure] = useWidth();
  const header = (
    <>
      <h2 className="fill">{t("history.title")}</h2>
      <span className="muted small">{t("history.allBranches")}</span>
    </>
  );
  return (
    <Pane label={t("history.title")} header={header} ref={measure}>
      <Group orientation="vertical" className={styles.split}>
        <Panel id="commits" minSize={84} className={styles.part}>
          <CommitList graphLimit={Math.max(48, Math.round(width * graphShare))} showsAuthors={width > 520} />
        </Panel>
        {selected.commit && (
          <>
            <Divider />
            <Panel id="details" defaultSize="42%" minSize={120} className={styles.part}>
              <CommitDetails
                id={selected.commit}
                selected={selected.path}
                onSelect={(path) => select({ commit: selected.commit, path })}
              />
            </Panel>
          </>
        )}
      </Group>
    </Pane>
  );
}
