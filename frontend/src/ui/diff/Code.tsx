import { memo } from "react";
import type { DiffLine } from "../../api/types";
import type { Token } from "./syntax.worker";

/** A pattern that finds a text as it was typed, in either case. */
export const literally = (text: string) => new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");

interface Span {
  start: number;
  end: number;
}

function occurrences(text: string, sought: string): Span[] {
  if (!sought) return [];
  return Array.from(text.matchAll(literally(sought)), (match) => ({
    start: match.index,
    end: match.index + match[0].length,
  }));
}

/** The positions at which the look of a text may change, in order, with both of its ends. */
function edgesOf(text: string, spans: Span[]) {
  const edges = new Set([0, text.length]);
  for (const { start, end } of spans) {
    edges.add(start);
    edges.add(end);
  }
  return [...edges].sort((a, b) => a - b);
}

const roomAroundMatch = 40;
const revealed = new WeakSet<object>();

/** Brings a match into view sideways. It does so once, since a row is drawn anew whenever the user scrolls back to it. */
function reveal(match: HTMLElement | null, step: object) {
  const code = match?.parentElement;
  if (!match || !code?.parentElement || revealed.has(step)) return;
  revealed.add(step);
  // What stands before the code lies over the left of the scroll.
  const covered = code.getBoundingClientRect().left - code.parentElement.getBoundingClientRect().left;
  match.style.scrollMarginInline = `${covered + roomAroundMatch}px ${roomAroundMatch}px`;
  match.scrollIntoView({ block: "nearest", inline: "nearest" });
}

interface Props {
  line: DiffLine;
  tokens?: Token[];
  /** The text that is being looked for. */
  sought: string;
  /** Set while a search is at this line. Each step of it is a new object. */
  step?: object;
}

/** A line's text, with its colours, its changed words and what was found in it. */
export const Code = memo(function Code({ line, tokens = [], sought, step }: Props) {
  const { text, marks = [] } = line;
  const found = occurrences(text, sought);
  const edges = edgesOf(text, [...marks, ...tokens, ...found]);
  return (
    <code data-current={step && true}>
      {edges.slice(0, -1).map((start, i) => {
        const covers = (span: Span) => span.start <= start && start < span.end;
        const Tag = marks.some(covers) ? "mark" : "span";
        const isFirstMatch = start === found[0]?.start;
        return (
          <Tag
            key={start}
            ref={step && isFirstMatch ? (match: HTMLElement | null) => reveal(match, step) : undefined}
            data-token={tokens.find(covers)?.kind}
            data-found={found.some(covers) || undefined}
          >
            {text.slice(start, edges[i + 1])}
          </Tag>
        );
      })}
    </code>
  );
});
