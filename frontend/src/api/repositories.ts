import { useQuery } from "@tanstack/react-query";
import { ChooseFolder, Forget, Launch, Open, Recent } from "../../wailsjs/go/app/Repositories";
import { cache } from "./cache";
import { call, useSession } from "./call";
import { loadPlans } from "./plans";

const recentKey = ["app", "recent"];

export async function launch() {
  const { repository, error } = await Launch();
  useSession.setState({ launched: true, repository, launchError: error });
  if (repository) await loadPlans();
}

export async function openRepository(path: string, signal?: AbortSignal) {
  const repository = await call((c) => Open(c, path), signal);
  useSession.setState({ repository, launchError: undefined });
  await cache.invalidateQueries({ queryKey: recentKey });
}

/** Shows the system's folder dialog, and opens what is chosen. */
export async function chooseRepository(title: string) {
  const path = await ChooseFolder(title);
  if (path) await openRepository(path);
}

export async function forgetRepository(path: string) {
  await Forget(path);
  await cache.invalidateQueries({ queryKey: recentKey });
}

export const useRecentRepositories = () => useQuery({ queryKey: recentKey, queryFn: Recent });
