import { useQuery } from "@tanstack/react-query";
import { Dismiss, GitLog, List, Pin, Save } from "../../wailsjs/go/app/Timeline";
import { call } from "./call";

export const usePoints = () =>
  useQuery({ queryKey: ["refs", "points"], queryFn: ({ signal }) => call(List, signal), staleTime: 0 });

export const savePoint = (label: string, signal?: AbortSignal) => call((c) => Save(c, label), signal);

export const pinPoint = (id: string, pinned: boolean) => call((c) => Pin(c, id, pinned));

export const dismissInterruption = (id: string) => call((c) => Dismiss(c, id));

export const useGitLog = () => useQuery({ queryKey: ["files", "log"], queryFn: ({ signal }) => call(GitLog, signal) });
