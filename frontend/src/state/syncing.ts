import { create } from "zustand";
import { onLeaveRepository } from "../api/call";

interface Syncing {
  isBusy: boolean;
  /** The branch that the dialog for a divergence is open for. */
  diverged?: string;
}

const idle: Syncing = { isBusy: false };

export const useSyncing = create<Syncing>(() => idle);

onLeaveRepository(() => useSyncing.setState(idle, true));

export const closeDiverged = () => useSyncing.setState({ diverged: undefined });
