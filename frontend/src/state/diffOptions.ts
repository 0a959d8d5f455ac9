import { create } from "zustand";
import { remember, rememberPerWorktree } from "../api/stored";

/** How every diff is shown. */
export interface DiffDisplay {
  sideBySide: boolean;
  wrap: boolean;
  ignoreSpace: boolean;
}

export const useDiffOptions = create<DiffDisplay>(() => ({ sideBySide: false, wrap: false, ignoreSpace: false }));

remember(useDiffOptions, "diff", (options) => options);

/** The encodings that the user has chosen, by path. */
export const useEncodings = create<ReadonlyMap<string, string>>(() => new Map());

rememberPerWorktree(
  useEncodings,
  "encodings",
  (chosen) => ({ chosen: [...chosen] }),
  ({ chosen }) => new Map(chosen),
);

export const chooseEncoding = (path: string, name: string) =>
  useEncodings.setState((chosen) => new Map(chosen).set(path, name), true);
