import type { RootContent } from "hast";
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

const highlighter = createLowlight(common);

function tokensOf(language: string, text: string) {
  const lines: Token[][] = [[]];
  let column = 0;
  function visit(node: RootContent, kind: string) {
    if (node.type === "element") {
      for (const child of node.children) visit(child, String(node.properties.className).replace(/^hljs-|,.*/g, ""));
    } else if (node.type === "text") {
      node.value.split("\n").forEach((piece, index) => {
        if (index > 0) {
          lines.push([]);
          column = 0;
        }
        if (kind && piece) lines.at(-1)?.push({ start: column, end: column + piece.length, kind });
        column += piece.length;
      });
    }
  }
  for (const node of highlighter.highlight(language, text).children) visit(node, "");
  return lines;
}

addEventListener("message", ({ data: { id, language, texts } }: MessageEvent<Job>) =>
  postMessage({ id, tokens: highlighter.registered(language) ? texts.map((text) => tokensOf(language, text)) : [] }),
);
