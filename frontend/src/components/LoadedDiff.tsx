import type { UseQueryResult } from "@tanstack/react-query";
import type { Comparison, DiffFile } from "../api/types";
import { useDiffOptions } from "../state/diffOptions";
import { FileDiff } from "../ui/diff/FileDiff";
import { Unloaded } from "./Unloaded";

export function LoadedDiff({ file, query }: { file: Comparison["file"]; query: UseQueryResult<DiffFile> }) {
  const options = useDiffOptions();
  if (!query.isSuccess) return <Unloaded query={query} />;
  return <FileDiff file={file} compared={{ diff: query.data }} options={options} />;
}
