import { useState } from "react";
import { Group, Panel } from "react-resizable-panels";
import { useStatus } from "../api/changes";
import { useCommit } from "../api/history";
import { ChangesPane } from "../features/changes/ChangesPane";
import { DiffPane } from "../features/diff/DiffPane";
import { type CommitSelection, HistoryPane } from "../features/history/HistoryPane";
import { Divider, keepsItsSize } from "../ui/Pane";
import { show } from "./layout";

/** The Diff pane shows the file that was last chosen, whether among the changes or in a commit. */
export function WorkView() {
  const [changedPath, setChangedPath] = useState<string>();
  const [inHistory, setInHistory] = useState<CommitSelection>();
  const { data: status, isPending } = useStatus();
  const change = status?.changes.find(({ path }) => path === changedPath) ?? status?.changes[0];

  function selectChange(path: string) {
    setChangedPath(path);
    setInHistory(undefined);
  }

  return (
    <Group>
      <Panel id="changes" defaultSize={256} minSize={200} {...keepsItsSize}>
        <ChangesPane
          selected={inHistory ? undefined : change?.path}
          onSelect={selectChange}
          onOpenStashes={() => show({ dialog: "stashes" })}
        />
      </Panel>
      <Divider />
      <Panel id="history" defaultSize="30%" minSize={220} {...keepsItsSize}>
        <HistoryPane selected={inHistory} onSelect={setInHistory} />
      </Panel>
      <Divider />
      <Panel id="diff" minSize={200}>
        {inHistory ? (
          <CommitDiff {...inHistory} />
        ) : (
          <DiffPane
            comparison={status && change && { file: change, from: status.head, to: "" }}
            isLoading={isPending}
          />
        )}
      </Panel>
    </Group>
  );
}

function CommitDiff({ commit, path }: CommitSelection) {
  const { data, isPending } = useCommit(commit);
  const file = data?.files.find((changed) => changed.path === path) ?? data?.files[0];
  const from = data?.commit.parents[0] ?? "";
  return <DiffPane comparison={file && { file, from, to: commit }} isLoading={isPending} />;
}
