import { t } from "i18next";
import { create } from "zustand";
import { hasMovedOn, onLeaveRepository } from "../api/call";
import { readRewritable } from "../api/history";
import type { WrittenCommit } from "../api/types";
import { attempt } from "./activity";

/** The commits in the interactive rebase's dialog, the oldest first. */
export const useRebasing = create<{ commits?: WrittenCommit[] }>(() => ({}));

export const endRebase = () => useRebasing.setState({ commits: undefined });

onLeaveRepository(endRebase);

export const startRebase = (oldest: string) =>
  attempt(t("common.loading"), async (signal) => {
    const commits = await readRewritable(oldest, signal);
    if (!hasMovedOn(signal)) useRebasing.setState({ commits });
  });
