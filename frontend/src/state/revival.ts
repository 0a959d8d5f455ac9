import { create } from "zustand";
import type { KeptProject } from "../api/types";

/** The deleted project that the user is about to bring back. */
export const useRevival = create<{ project?: KeptProject }>(() => ({}));

export const askToRevive = (project: KeptProject) => useRevival.setState({ project });

export const closeRevival = () => useRevival.setState({ project: undefined });
