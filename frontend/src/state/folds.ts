import { create } from "zustand";
import { rememberPerWorktree } from "../api/stored";

/** The sidebar's sections and folders that the user has opened or folded, by key. */
export const useFolds = create<ReadonlyMap<string, boolean>>(() => new Map());

rememberPerWorktree(
  useFolds,
  "folds",
  (folds) => ({ folds: [...folds] }),
  ({ folds }) => new Map(folds),
);

export const setOpen = (key: string, isOpen: boolean) =>
  useFolds.setState((folds) => new Map(folds).set(key, isOpen), true);
