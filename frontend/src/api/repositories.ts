import { useQuery } from "@tanstack/react-query";
import {
  ChooseFile,
  ChooseFolder,
  Clone,
  Close,
  Forget,
  Init,
  Launch,
  Open,
  Protect,
  Recent,
  Relocate,
  Rename,
  Reopen,
  Shown,
  Tabs,
} from "../../wailsjs/go/app/Repositories";
import type { app } from "../../wailsjs/go/models";
import { EventsOn, OnFileDrop } from "../../wailsjs/runtime/runtime";
import { cache } from "./cache";
import { call, useSession } from "./call";
import { seedStatus } from "./changes";
import { seedFirstPage } from "./history";
import { loadPlans } from "./plans";
import { storage } from "./stored";
import { clearProgress } from "./sync";

const recentKey = ["app", "recent"];
const tabsKey = ["app", "tabs"];
const reloadTabs = () => cache.invalidateQueries({ queryKey: tabsKey });
const reload = () => Promise.all([cache.invalidateQueries({ queryKey: recentKey }), reloadTabs()]);

EventsOn("tabs", reloadTabs);

/** Until the tabs of the last run are open again, the list of them must not be replaced. */
let hasReopened = false;

async function readTabs() {
  const tabs = await Tabs();
  if (hasReopened) storage.setItem("tabs", tabs.map(({ path }) => path).join("\0"));
  return tabs;
}

/** The open repositories. */
export const useTabs = () => useQuery({ queryKey: tabsKey, queryFn: readTabs }).data ?? [];

async function reopenTabs() {
  await Reopen(storage.getItem("tabs")?.split("\0").filter(Boolean) ?? []);
  hasReopened = true;
  await reloadTabs();
}

/** Opens the window on what the backend has read ahead, once all else that the first frame needs is `ready`. */
export async function launch(ready: Promise<unknown>) {
  const [{ repository, rows, status, error }] = await Promise.all([Launch(), ready]);
  if (rows) seedFirstPage(rows);
  if (status) seedStatus(status);
  useSession.setState({ repository, launchError: error, launched: true });
  await new Promise(requestAnimationFrame);
  setTimeout(() => {
    void Shown();
    useSession.setState({ isShown: true });
  });
  await Promise.all([reopenTabs(), repository && loadPlans()]);
}

export async function openRepository(path: string, signal?: AbortSignal) {
  if (path === useSession.getState().repository?.path) return; // opening it again would end its chat
  const repository = await call((c) => Open(c, path), signal);
  useSession.setState({ repository, launchError: undefined });
  await Promise.all([reload(), loadPlans()]); // plans last for as long as their repository is open
}

export const openBehind = (path: string) => Reopen([path]).then(reloadTabs);

/** The tab may have gone to its main worktree since the list was read. */
export async function openTab(path: string, signal?: AbortSignal) {
  const index = cache.getQueryData<app.Tab[]>(tabsKey)?.findIndex((tab) => tab.path === path) ?? -1;
  await openRepository((await Tabs())[index]?.path ?? path, signal);
}

/** If it was the one on show, the window goes to the tab beside it, or to the start page. */
export async function closeRepository(path: string) {
  const tabs = await Tabs();
  const index = tabs.findIndex((tab) => tab.path === path);
  const next = tabs[index + 1] ?? tabs[index - 1];
  const isShown = () => useSession.getState().repository?.path === path;
  // A neighbour that has gone says so when its own tab is chosen.
  if (isShown() && next) await openRepository(next.path).catch(() => {});
  await Close(path);
  if (isShown()) useSession.setState({ repository: undefined, launchError: undefined });
  await reload();
}

// The open worktree has been removed or moved, and the backend has gone on to another, or to none.
EventsOn("left", async (id: string, { repository, error }: app.Launch) => {
  if (useSession.getState().repository?.id !== id) return;
  useSession.setState({ repository, launchError: error });
  await Promise.all([reload(), repository && loadPlans()]);
});

/** Calls back with a folder that was dropped on the window, or given to `belay` in a terminal. */
export function onFolderGiven(open: (path: string) => void) {
  EventsOn("handedOver", (path: string) => path && open(path));
  OnFileDrop((_x, _y, [path]) => path && open(path), false);
}

/** Shows the system's folder dialog. The path is empty if it is dismissed. */
export const chooseFolder = ChooseFolder;
export const chooseFile = ChooseFile;

export const cloneRepository = (url: string, parent: string, name: string, signal: AbortSignal) =>
  call((c) => Clone(c, url, parent, name), signal).finally(clearProgress);

export const initRepository = (folder: string) => call((c) => Init(c, folder));

export const forgetRepository = (path: string) => Forget(path).then(reload);

export const protectRepository = (path: string, on: boolean) => Protect(path, on).then(reload);

export const renameRepository = (path: string, name: string) => Rename(path, name).then(reload);

export const relocateRepository = (from: string, to: string) => call((c) => Relocate(c, from, to)).then(reload);

export const useRecentRepositories = () => useQuery({ queryKey: recentKey, queryFn: Recent, staleTime: 0 });
