import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Dismiss, Folder, Forget, Missing, Preview, Revive } from "../../wailsjs/go/app/Projects";
import { EventsOn } from "../../wailsjs/runtime/runtime";
import { cache } from "./cache";
import { call } from "./call";
import { clearProgress } from "./sync";

const missingKey = ["app", "missingProjects"];

EventsOn("projects", async () => {
  await cache.cancelQueries({ queryKey: missingKey }); // a first read that is under way would not be made again
  await cache.invalidateQueries({ queryKey: missingKey });
  await cache.invalidateQueries({ queryKey: ["app", "recent"] });
});

/** The projects that have been deleted or moved, and of which a copy is kept. */
export const useMissingProjects = () =>
  useQuery({
    queryKey: missingKey,
    queryFn: Missing,
    staleTime: 0,
    // Any process may find one again, or revive it, and the notice must then go.
    refetchInterval: ({ state }) => (state.data?.some(({ deletion }) => !deletion?.dismissed) ? 2000 : false),
  });

export const useProjectsFolder = () => useQuery({ queryKey: ["app", "projectsFolder"], queryFn: Folder });

export const useRevivalPreview = (id: string, folder: string) =>
  useQuery({
    queryKey: ["app", "revival", id, folder],
    queryFn: ({ signal }) => call((c) => Preview(c, id, folder), signal),
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: "always",
    gcTime: 0,
  });

export const reviveProject = (id: string, folder: string, signal: AbortSignal) =>
  call((c) => Revive(c, id, folder), signal).finally(clearProgress);

export const forgetProject = Forget;

export const dismissProject = Dismiss;
