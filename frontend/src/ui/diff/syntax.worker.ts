import type { Element, RootContent } from "hast";
import { common, createLowlight } from "lowlight";

export interface Token {
  start: number;
  end: number;
  kind: string;
}

export interface Job {
  id: number;
  /** A language's name, or a file's extension. */
  language: string;
  /** Each is a run of lines. */
  texts: string[];
}

export interface Answer {
  id: number;
  /** The tokens of each line of each text. There are none if the language is unknown. */
  tokens: Token[][][];
}

const highlighter = createLowlight(common);

/** The first of an element's classes names its kind, as "hljs-title" does in "hljs-title function_". */
const kindOf = (element: Element) => String(element.properties.className).replace(/^hljs-|,.*/g, "");

function tokensOf(language: string, text: string) {
  const lines: Token[][] = [[]];
  let column = 0;

  function addText(value: string, kind: string) {
    for (const [index, piece] of value.split("\n").entries()) {
      if (index > 0) {
        lines.push([]);
        column = 0;
      }
      if (kind && piece) lines.at(-1)?.push({ start: column, end: column + piece.length, kind });
      column += piece.length;
    }
  }

  function visit(node: RootContent, kind: string) {
    if (node.type === "text") addText(node.value, kind);
    if (node.type !== "element") return;
    for (const child of node.children) visit(child, kindOf(node));
  }

  for (const node of highlighter.highlight(language, text).children) visit(node, "");
  return lines;
}

addEventListener("message", ({ data: job }: MessageEvent<Job>) => {
  const texts = highlighter.registered(job.language) ? job.texts : [];
  const answer: Answer = { id: job.id, tokens: texts.map((text) => tokensOf(job.language, text)) };
  postMessage(answer);
});
