import type { StoreApi } from "zustand";
import { SaveViews, Views } from "../../wailsjs/go/app/Preferences";
import { useSession } from "./call";

let records = new Map<string, string>();
let unsaved: Record<string, string> = {};
const whenLoaded: (() => void)[] = [];

/** How the window was left. A file that cannot be read is not written either, so nothing is lost by going on. */
export async function loadStored() {
  records = new Map(Object.entries(await Views()));
  for (const restore of whenLoaded) restore();
}

function flush() {
  SaveViews(unsaved).catch(() => {}); // loading has reported it
  unsaved = {};
}

export const storage = {
  getItem: (key: string) => records.get(key) ?? null,
  setItem(key: string, value: string) {
    if (records.get(key) === value) return;
    records.set(key, value);
    if (Object.keys(unsaved).length === 0) setTimeout(flush, 150);
    unsaved[key] = value;
  },
};

function read<Saved>(key: string): Partial<Saved> {
  try {
    return JSON.parse(storage.getItem(key) ?? "") ?? {};
  } catch {
    return {};
  }
}

/** Makes some of a store outlast a restart. */
export function remember<State>(store: StoreApi<State>, key: string, pick: (state: State) => Partial<State>) {
  whenLoaded.push(() => {
    store.setState(read<State>(key));
    store.subscribe((state) => storage.setItem(key, JSON.stringify(pick(state))));
  });
}

/** Gives each worktree its own state of a store, which outlasts a restart. */
export function rememberPerWorktree<State, Saved>(
  store: StoreApi<State>,
  name: string,
  save: (state: State) => Saved,
  restore: (saved: Partial<Saved>) => State,
) {
  const key = () => `${name} ${useSession.getState().repository?.path}`;
  useSession.subscribe((now, before) => {
    if (now.repository !== before.repository) store.setState(restore(read<Saved>(key())), true);
  });
  store.subscribe((state) => useSession.getState().repository && storage.setItem(key(), JSON.stringify(save(state))));
}
