import { FileText } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Panel } from "react-resizable-panels";
import { useStatus } from "../../api/changes";
import { useFileHistory } from "../../api/files";
import { copyIds } from "../../commands/commits";
import { runOrRefuse } from "../../commands/run";
import { ListAndDetail } from "../../components/ListAndDetail";
import { Split } from "../../components/Split";
import { Unloaded } from "../../components/Unloaded";
import { fullDate, shortAge } from "../../locales/time";
import { revealCommit, useBrowsing } from "../../state/selection";
import { Button } from "../../ui/Button";
import type { Command } from "../../ui/command";
import { Placeholder } from "../../ui/Feedback";
import { List } from "../../ui/List";
import { Bar, Divider, keepsItsSize, Pane } from "../../ui/Pane";
import { useListSelection } from "../../ui/useListSelection";
import { useNow } from "../../ui/useNow";
import styles from "./Files.module.css";
import { TreePane } from "./TreePane";
import { VersionPane } from "./VersionPane";

const firstLimit = 100;
const versionHeight = 44;

export function FilesView() {
  const { t } = useTranslation();
  const query = useStatus();
  const { commit = query.data?.head, path } = useBrowsing();
  if (!commit) return query.data ? <Placeholder title={t("history.none.title")} /> : <Unloaded query={query} />;
  return (
    <Split panels={["tree", "file"]}>
      <Panel id="tree" defaultSize={256} minSize={160} {...keepsItsSize}>
        <TreePane commit={commit} />
      </Panel>
      <Divider />
      <Panel id="file" minSize={400} className="stack">
        {path ? (
          <File key={`${commit} ${path}`} commit={commit} path={path} />
        ) : (
          <Placeholder icon={<FileText />}>{t("files.choose")}</Placeholder>
        )}
      </Panel>
    </Split>
  );
}

function File({ commit, path }: { commit: string; path: string }) {
  const { t } = useTranslation();
  const now = useNow();
  const [limit, setLimit] = useState(firstLimit);
  const query = useFileHistory(commit, path, limit);
  const versions = query.data ?? [];
  const selection = useListSelection(versions, { keyOf: (version) => version.commit.id, fallback: versions[0] });
  const version = selection.current;
  const showInHistory: Command = {
    id: "file.showInHistory",
    label: t("files.showInHistory"),
    whyDisabled: selection.hasSeveral && t("why.severalCommits"),
    run: () => version && revealCommit(version.commit.id, version.change.path),
  };
  const selectedIds = selection.items.map((item) => item.commit.id);

  function renderRow(index: number) {
    const { commit: changed, change, copiedFrom } = versions[index] ?? {};
    const origin = copiedFrom
      ? t("files.copied", { from: copiedFrom })
      : change?.originalPath && t("diff.renamed", { from: change.originalPath });
    return (
      changed && (
        <div className={styles.version}>
          <span className="clip">{changed.subject}</span>
          <time className="muted small" title={fullDate(changed.time)}>
            {shortAge(changed.time, now)}
          </time>
          <span className="clip muted small">
            {changed.author} {origin && `· ${origin}`}
          </span>
        </div>
      )
    );
  }

  function renderVersions() {
    if (!query.data) return <Unloaded query={query} />;
    if (versions.length === 0) return <Placeholder>{t("files.uncommitted")}</Placeholder>;
    return (
      <List
        label={t("files.history")}
        count={versions.length}
        height={versionHeight}
        selection={selection}
        menu={[[showInHistory, copyIds(selectedIds)]]}
        onActivate={() => runOrRefuse(showInHistory)}
        renderRow={renderRow}
      />
    );
  }

  const list = (
    <Pane label={t("files.history")} header={<h2>{t("files.history")}</h2>}>
      {renderVersions()}
      {versions.length === limit && (
        <Bar>
          <Button onClick={() => setLimit(5 * limit)}>{t("common.more")}</Button>
        </Bar>
      )}
    </Pane>
  );
  // The newest is shown while its history is still being read.
  const at =
    selection.index > 0 && version ? { commit: version.commit.id, path: version.change.path } : { commit, path };
  const detail = query.data?.length !== 0 && <VersionPane at={at} version={version} />;
  return <ListAndDetail name="versions" listWidth={280} list={list} detail={detail} />;
}
