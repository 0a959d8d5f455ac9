import { useQuery } from "@tanstack/react-query";
import { create } from "zustand";
import { Answer } from "../../wailsjs/go/app/Prompts";
import { Fetch, Sync } from "../../wailsjs/go/app/Refs";
import { EventsOn } from "../../wailsjs/runtime/runtime";
import { cache } from "./cache";
import { call } from "./call";
import type { Prompt } from "./types";

const syncKey = ["refs", "sync"];

export const useSync = () => useQuery({ queryKey: syncKey, queryFn: ({ signal }) => call(Sync, signal) });

/** Resolves once `useSync` has the branch as it stands now. */
export const reloadSync = () => cache.invalidateQueries({ queryKey: syncKey });

interface Progress {
  phase: string;
  percent: number;
}

export const useTransfer = create<{ progress?: Progress; prompts: Prompt[] }>(() => ({ prompts: [] }));

EventsOn("progress", (progress: Progress) =>
  useTransfer.setState({ progress: progress.percent < 100 ? progress : undefined }),
);

export const clearProgress = () => useTransfer.setState({ progress: undefined });

/** Fetches every remote, or only the current branch's. */
export const fetchRemotes = (all: boolean, signal: AbortSignal) =>
  call((c) => Fetch(c, all), signal).finally(clearProgress);

const forget = (id: string) =>
  useTransfer.setState(({ prompts }) => ({ prompts: prompts.filter((prompt) => prompt.id !== id) }));

EventsOn("prompt", (prompt: Prompt) => useTransfer.setState(({ prompts }) => ({ prompts: [...prompts, prompt] })));
EventsOn("promptEnded", forget);

/** Replies to git or ssh. With no text, it refuses. */
export function answer(prompt: Prompt, text?: string) {
  forget(prompt.id);
  return Answer(prompt, text ?? null);
}
