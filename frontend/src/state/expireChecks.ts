import { useSession } from "../api/call";
import { onStatus, readFreshStatus, readSetAsidePaths } from "../api/changes";
import { readFilesBetween } from "../api/history";
import { isRunningHere, usePlans } from "../api/plans";
import type { Status } from "../api/types";
import { setChecked, useChecks } from "./checks";

/** The files that are unchecked, wholly or in part. */
function leftOut() {
  const { unchecked, lines } = useChecks.getState();
  return [...unchecked, ...lines.keys()];
}

function noLongerChanged({ changes }: Status) {
  const changed = new Set(changes.map((change) => change.path));
  return leftOut().filter((path) => !changed.has(path));
}

/** A file can be committed and edited again between two looks at the status, as while Belay is closed. */
async function committedSince(head: string | undefined, status: Status) {
  if (head === undefined || head === status.head) return [];
  const files = await readFilesBetween(head, status.head).catch(() => []); // git may have collected the old commit
  const committed = new Set(files.map((file) => file.path));
  return leftOut().filter((path) => committed.has(path));
}

/** What must not change while the repository is read, or the answer is about another moment. */
const moment = () => [useSession.getState().repository?.id, usePlans.getState().lastStarted].join(" ");

async function expire() {
  const began = moment();
  const [status, setAside] = await Promise.all([readFreshStatus(), readSetAsidePaths()]);
  const committed = await committedSince(useChecks.getState().head, status);
  if (moment() !== began) return;
  const ended = [...noLongerChanged(status), ...committed].filter((path) => !setAside.has(path));
  if (ended.length > 0) setChecked(ended, true);
  if (useChecks.getState().head !== status.head) useChecks.setState({ head: status.head });
}

/**
 * Ends each tick with the change that it was made on, so that a later edit to the file arrives checked. A tick outlasts
 * Belay's own operations, which may take the change away for a while and bring it back on another commit.
 */
export function expireChecks() {
  usePlans.subscribe((now, before) => {
    if (now.lastStarted && now.lastStarted !== before.lastStarted) useChecks.setState({ head: undefined });
  });

  onStatus((status) => {
    if (!useSession.getState().repository || isRunningHere(usePlans.getState())) return;
    const { head, staged } = useChecks.getState();
    if (staged && !status.changes.some((change) => change.staged)) useChecks.setState({ staged: false });
    if (leftOut().length === 0) {
      if (head !== status.head) useChecks.setState({ head: status.head });
    } else if (head !== status.head || noLongerChanged(status).length > 0) {
      expire().catch(() => {}); // the Changes pane says why the repository cannot be read
    }
  });
}
