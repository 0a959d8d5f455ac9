import { onStatus, readFreshStatus } from "./changes";
import { usePlans } from "./plans";
import type { Status } from "./types";

/** Edits to files are left out: a hook's complaint must stay while the user mends what it names. */
const positionOf = ({ branch, head, operation, upstream, ahead }: Status) =>
  [branch, head, operation, upstream, ahead].join(" ");

const readPosition = () => readFreshStatus().then(positionOf, () => undefined);

/**
 * Calls back once, when HEAD moves or is pushed, an operation starts or ends, or Belay runs another plan. That is when
 * a failure stops describing the repository. The promise resolves once it is watching.
 */
export async function onNextMove(listener: () => void) {
  const start = await readPosition();
  const stopStatus = onStatus(async (status) => {
    // A read that began before the start can arrive after it.
    if (positionOf(status) !== start && (await readPosition()) !== start) moved();
  });
  const stopPlans = usePlans.subscribe((now, before) => now.lastStarted !== before.lastStarted && moved());

  let hasMoved = false;
  function moved() {
    if (hasMoved) return;
    hasMoved = true;
    stopStatus();
    stopPlans();
    listener();
  }
}
