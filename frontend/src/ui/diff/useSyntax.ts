import { useEffect, useState } from "react";
import type { DiffFile, DiffLine } from "../../api/types";
import type { Job, Token } from "./syntax.worker";

/** Past this, colouring would keep the worker from the next file for seconds. */
const maxCharacters = 1_000_000;

let worker: Worker | undefined;
let jobs = 0;

const keyOf = (line: DiffLine) => line.new ?? -(line.old ?? 0);

/** Returns each line's colours, which a worker computes after the diff is on the screen. */
export function useSyntax(diff: DiffFile, path: string) {
  const [coloured, setColoured] = useState(new Map<number, { text: string; tokens?: Token[] }>());
  useEffect(() => {
    const runs = diff.hunks.flatMap(({ lines }) => [
      lines.filter((line) => line.old),
      lines.filter((line) => line.new),
    ]);
    const texts = runs.map((lines) => lines.map((line) => line.text).join("\n"));
    if (texts.reduce((sum, text) => sum + text.length, 0) > maxCharacters) return;
    const job: Job = { id: ++jobs, language: path.split(/[./]/).at(-1)?.toLowerCase() ?? "", texts };
    function receive({ data }: MessageEvent<{ id: number; tokens: Token[][][] }>) {
      if (data.id !== job.id) return;
      setColoured(
        new Map(
          runs.flatMap((lines, run) =>
            lines.map((line, i) => [keyOf(line), { text: line.text, tokens: data.tokens[run]?.[i] }] as const),
          ),
        ),
      );
    }
    worker ??= new Worker(new URL("./syntax.worker.ts", import.meta.url), { type: "module" });
    worker.addEventListener("message", receive);
    worker.postMessage(job);
    return () => worker?.removeEventListener("message", receive);
  }, [diff, path]);
  return (line: DiffLine) => {
    const found = coloured.get(keyOf(line));
    return found?.text === line.text ? found.tokens : undefined;
  };
}
