import { useEffect, useState } from "react";
import type { DiffFile, DiffLine } from "../../api/types";
import { isInNew, isInOld } from "./rows";
import type { Answer, Job, Token } from "./syntax.worker";

/** Past this, colouring would keep the worker from the next file for seconds. */
const maxCharacters = 1_000_000;

let worker: Worker | undefined;
let lastJob = 0;

/** The colours of lines by their keys, each with the text that they were computed for. */
type Colours = Map<number, { text: string; tokens?: Token[] }>;

/** A line's number in the new file, or if it is removed, the negative of its number in the old one. */
const keyOf = (line: DiffLine) => line.new ?? -(line.old ?? 0);

/** A file's extension, or its whole name if it has none, as Makefile has. */
const languageOf = (path: string) => path.split(/[./]/).at(-1)?.toLowerCase() ?? "";

function coloursOf(runs: DiffLine[][], answer: Answer) {
  const colours: Colours = new Map();
  for (const [run, lines] of runs.entries()) {
    for (const [i, line] of lines.entries()) {
      colours.set(keyOf(line), { text: line.text, tokens: answer.tokens[run]?.[i] });
    }
  }
  return colours;
}

/** Returns each line's colours, which a worker computes after the diff is on the screen. */
export function useSyntax(diff: DiffFile, path: string) {
  const [colours, setColours] = useState<Colours>(new Map());
  useEffect(() => {
    // Each side of a hunk is coloured by itself, since only that reads as code.
    const runs = diff.hunks.flatMap(({ lines }) => [lines.filter(isInOld), lines.filter(isInNew)]);
    const texts = runs.map((lines) => lines.map((line) => line.text).join("\n"));
    const characters = texts.reduce((sum, text) => sum + text.length, 0);
    if (characters > maxCharacters) return;

    lastJob++;
    const job: Job = { id: lastJob, language: languageOf(path), texts };
    function receive({ data: answer }: MessageEvent<Answer>) {
      if (answer.id === job.id) setColours(coloursOf(runs, answer));
    }
    worker ??= new Worker(new URL("./syntax.worker.ts", import.meta.url), { type: "module" });
    worker.addEventListener("message", receive);
    worker.postMessage(job);
    return () => worker?.removeEventListener("message", receive);
  }, [diff, path]);

  // Until the worker answers, the colours are those of the diff before, which still suit the lines that stayed.
  return (line: DiffLine) => {
    const found = colours.get(keyOf(line));
    return found?.text === line.text ? found.tokens : undefined;
  };
}
