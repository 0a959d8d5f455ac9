import { useMemo } from "react";
import { useTranslation } from "react-i18next";
import { Group, Panel } from "react-resizable-panels";
import { useHappened, useHappenedDiff } from "../../api/timeline";
import type { FileChange } from "../../api/types";
import { preview } from "../../commands/operate";
import { purgeCommand } from "../../commands/timeline";
import { LoadedDiff } from "../../components/LoadedDiff";
import { Unloaded } from "../../components/Unloaded";
import { agentName } from "../../locales/i18n";
import { Button } from "../../ui/Button";
import { Placeholder } from "../../ui/Feedback";
import { FileLabel, PathTitle } from "../../ui/File";
import { List } from "../../ui/List";
import { Divider, keepsItsSize, Pane } from "../../ui/Pane";
import { useListSelection } from "../../ui/useListSelection";
import { RestoreButton, UndoButton } from "./PointActions";
import { isTurn, type Row } from "./runs";
import styles from "./Timeline.module.css";

/** Who did what, with that change's diff. */
export function HappenedTab({ row, worktree }: { row: Row; worktree?: string }) {
  const { t } = useTranslation();
  const { moment, run } = row;
  const ids = useMemo(() => run.map(({ id }) => id), [run]);
  const query = useHappened(ids);
  const files = query.data ?? [];
  const selection = useListSelection(files, { keyOf: ({ path }) => path, fallback: files[0] });
  const file = selection.current;

  function renderFiles() {
    if (!query.data) return <Unloaded query={query} />;
    if (files.length === 0) return <Placeholder>{t("timeline.noFiles")}</Placeholder>;
    return (
      <List
        label={t("approval.changedFiles")}
        count={files.length}
        selection={selection}
        menu={[[purgeCommand(selection.items.map(({ path }) => path))]]}
        renderRow={(index) => files[index] && <FileLabel file={files[index]} />}
      />
    );
  }

  const header = <h2 className="fill">{t("timeline.files", { count: files.length })}</h2>;
  return (
    <Group>
      <Panel id="returning" defaultSize={290} minSize={200} {...keepsItsSize}>
        <Pane label={t("timeline.happened")} header={header}>
          <Facts row={row} />
          {renderFiles()}
          <div className={`stack ${styles.footer}`}>
            {moment.loss && (
              <Button look="primary" onClick={() => preview({ action: "recover", target: moment.id }, worktree)}>
                {t("loss.bringBack")}
              </Button>
            )}
            {isTurn(row) && (
              <Button look="primary" onClick={() => preview({ action: "revert_turn", target: moment.id }, worktree)}>
                {t("timeline.revertTurn")}
              </Button>
            )}
            <UndoButton moment={moment} worktree={worktree} />
            <RestoreButton moment={moment} worktree={worktree} />
          </div>
        </Pane>
      </Panel>
      <Divider />
      <Panel id="difference" minSize={100}>
        {file && <Difference key={file.path} ids={ids} file={file} />}
      </Panel>
    </Group>
  );
}

/** The agent with its prompt and commands, and the branches and stashes of a loss. */
function Facts({ row: { moment, run } }: { row: Row }) {
  const { t } = useTranslation();
  const { agent, loss } = moment;
  const commands = [...new Set(run.toReversed().map((point) => point.agent?.command))].filter(Boolean);
  const lost = [
    ...(loss?.branches ?? []).map(({ name, commits }) =>
      t("timeline.lostCommits", { name: name.replace("refs/heads/", "") || "HEAD", count: commits }),
    ),
    ...(loss?.stashes ?? []).map(({ message }) => t("timeline.lostStash", { name: message })),
  ];
  if (!agent && lost.length === 0) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <div className={`stack selectable ${styles.who}`} tabIndex={0}>
      {agent && <p className="strong">{agentName(agent.name)}</p>}
      {agent?.prompt && <blockquote>{agent.prompt}</blockquote>}
      {commands.map((command) => (
        <code key={command}>{command}</code>
      ))}
      {lost.map((fact) => (
        <p key={fact} className="muted small">
          {fact}
        </p>
      ))}
    </div>
  );
}

function Difference({ ids, file }: { ids: string[]; file: FileChange }) {
  const { t } = useTranslation();
  return (
    <Pane label={t("diff.title")} header={<PathTitle path={file.path} />}>
      <LoadedDiff file={file} query={useHappenedDiff(ids, file)} />
    </Pane>
  );
}
