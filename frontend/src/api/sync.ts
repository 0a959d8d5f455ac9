import { useQuery } from "@tanstack/react-query";
import { create } from "zustand";
import { Answer } from "../../wailsjs/go/app/Prompts";
import { Fetch, Sync } from "../../wailsjs/go/app/Refs";
import { EventsOn } from "../../wailsjs/runtime/runtime";
import { call } from "./call";
import type { Prompt } from "./types";

export const useSync = () => useQuery({ queryKey: ["refs", "sync"], queryFn: ({ signal }) => call(Sync, signal) });

interface Progress {
  phase: string;
  percent: number;
}

export const useTransfer = create<{ progress?: Progress; prompts: Prompt[] }>(() => ({ prompts: [] }));

EventsOn("progress", (progress: Progress) =>
  useTransfer.setState({ progress: progress.percent < 100 ? progress : undefined }),
);

export const clearProgress = () => useTransfer.setState({ progress: undefined });

/** Fetches every remote or only the current branch's, and returns how the branch stands then. */
export async function fetchRemotes(all: boolean, signal?: AbortSignal) {
  await call((c) => Fetch(c, all), signal).finally(clearProgress);
  return (await call(Sync, signal)).sync;
}

const forget = (id: string) =>
  useTransfer.setState(({ prompts }) => ({ prompts: prompts.filter((prompt) => prompt.id !== id) }));

EventsOn("prompt", (prompt: Prompt) => useTransfer.setState(({ prompts }) => ({ prompts: [...prompts, prompt] })));
EventsOn("promptEnded", forget);

/** Replies to git or ssh. With no text, it refuses. */
export function answer(prompt: Prompt, text?: string) {
  forget(prompt.id);
  return Answer(prompt, text ?? null);
}
