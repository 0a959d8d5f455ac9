import { memo } from "react";
import type { DiffLine } from "../../api/types";
import type { Token } from "./syntax.worker";

export const literally = (text: string) => new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");

interface Props {
  line: DiffLine;
  tokens?: Token[];
  /** The text that is being looked for. */
  sought: string;
}

/** A line's text, with its colours, its changed words and what was found in it. */
export const Code = memo(function Code({ line: { text, marks = [] }, tokens = [], sought }: Props) {
  const found = sought
    ? [...text.matchAll(literally(sought))].map((match) => ({ start: match.index, end: match.index + match[0].length }))
    : [];
  const edges = [
    ...new Set([0, text.length, ...[...marks, ...tokens, ...found].flatMap(({ start, end }) => [start, end])]),
  ].sort((a, b) => a - b);
  return (
    <code>
      {edges.slice(0, -1).map((start, i) => {
        const covers = (span: { start: number; end: number }) => span.start <= start && start < span.end;
        const Tag = marks.some(covers) ? "mark" : "span";
        return (
          <Tag key={start} data-token={tokens.find(covers)?.kind} data-found={found.some(covers) || undefined}>
            {text.slice(start, edges[i + 1])}
          </Tag>
        );
      })}
    </code>
  );
});
