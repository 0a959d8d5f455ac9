import { refPrefixes } from "../../api/refs";
import { splitPath } from "../../ui/File";

/** A worktree goes by its branch, or with none, by its folder. */
export const nameOf = ({ branch, path = "" }: { branch: string; path?: string }) =>
  branch.slice(refPrefixes.branch.length) || splitPath(path).name;
