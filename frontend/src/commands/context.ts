import { useShallow } from "zustand/shallow";
import { useStatus } from "../api/changes";
import { hasBegun, useChat } from "../api/chat";
import { useSituation } from "../api/conflicts";
import { useNextUndo } from "../api/plans";
import { useBoard } from "../api/pulls";
import { useTabs } from "../api/repositories";
import { useSync } from "../api/sync";
import type { Bisect, Board, Change, HistoryScope, PausedPlan, Status, Stop, Sync } from "../api/types";
import type { Checks, Chosen } from "../state/checks";
import { useChecks, useChosen } from "../state/checks";
import { useCommitMessage } from "../state/commitDraft";
import type { DiffDisplay } from "../state/diffOptions";
import { useDiffOptions } from "../state/diffOptions";
import type { Layout } from "../state/layout";
import { useLayout } from "../state/layout";
import { useChangeRows } from "../state/moves";
import type { NextCommit } from "../state/nextCommit";
import { useNextCommit } from "../state/nextCommit";
import { type Reviewing, useReviewing } from "../state/reviewing";
import type { SidebarRoom } from "../state/room";
import { useSidebar } from "../state/room";
import { useScope } from "../state/scope";
import type { Selection } from "../state/selection";
import { useSelectedFile, useSelection } from "../state/selection";
import { useSignOff } from "../state/signOff";
import { useSyncing } from "../state/syncing";

/** All that the table of commands depends on. What has not been read yet is undefined. */
export interface CommandContext {
  status?: Status;
  changeRows?: Change[];
  stop?: Stop;
  pausedPlan?: PausedPlan;
  bisect?: Bisect;
  sync?: Sync;
  isSyncing: boolean;
  canUndo?: boolean;
  layout: Layout;
  sidebar: SidebarRoom;
  scope: HistoryScope;
  signOff: boolean;
  diffDisplay: DiffDisplay;
  selection: Selection;
  /** The file whose diff is shown. */
  path?: string;
  checks: Checks;
  chosen: Chosen;
  nextCommit: NextCommit;
  isAmending: boolean;
  hasChat: boolean;
  reviewing?: Reviewing;
  board?: Board;
  /** The paths of the open repositories. */
  tabs: string[];
}

function useCanUndo() {
  const { data, isPending, isError } = useNextUndo();
  if (isPending) return undefined;
  // If the journal cannot be read Undo stays on, and running it says why.
  return isError || Boolean(data);
}

export function useCommandContext(): CommandContext {
  return {
    status: useStatus().data,
    changeRows: useChangeRows(),
    stop: useSituation().data?.stop,
    pausedPlan: useSituation().data?.plan,
    bisect: useSituation().data?.bisect,
    sync: useSync().data?.sync,
    isSyncing: useSyncing((syncing) => syncing.isBusy),
    canUndo: useCanUndo(),
    layout: useLayout(),
    sidebar: useSidebar(),
    scope: useScope().scope,
    signOff: useSignOff().signOff,
    diffDisplay: useDiffOptions(),
    selection: useSelection(),
    path: useSelectedFile().comparison?.file.path,
    checks: useChecks(),
    chosen: useChosen(),
    nextCommit: useNextCommit(),
    isAmending: useCommitMessage().amend,
    hasChat: useChat(hasBegun),
    reviewing: useReviewing(useShallow(({ subject, angle, since, shown }) => ({ subject, angle, since, shown }))),
    board: useBoard(),
    tabs: useTabs().map(({ path }) => path),
  };
}
