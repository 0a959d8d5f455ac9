import { Cloud, Tag } from "lucide-react";
import type { GraphLine, GraphRow, HistoryRow } from "../api/types";
import styles from "./CommitLine.module.css";
import { rowHeight } from "./List";
import { countFitting, joinLabels } from "./labels";

const colors = 6;
/** The first lanes are spaced widely. Further ones are packed, so that a busy history leaves room for its subjects. */
const wideLanes = 4;
const middle = rowHeight / 2;

const colorOf = (color: number) => `var(--lane-${(color % colors) + 1})`;
const positionOf = (lane: number) => 6 + 14 * Math.min(lane, wideLanes - 1) + 7 * Math.max(0, lane - wideLanes + 1);

function curve(fromX: number, fromY: number, toX: number, toY: number) {
  const bend = (fromY + toY) / 2;
  return `M${fromX} ${fromY}C${fromX} ${bend} ${toX} ${bend} ${toX} ${toY}`;
}

/** The lanes that a list has room for. A busy graph is panned, and never squeezed. */
export interface Lanes {
  first: number;
  count: number;
}

export const lanesIn = (pixels: number) =>
  Math.max(wideLanes, Math.floor((pixels - positionOf(wideLanes - 1)) / 7) + wideLanes);

function Graph({ graph, hollow, lanes: { first, count } }: { graph: GraphRow; hollow: boolean; lanes: Lanes }) {
  const isInView = (lane: number) => lane >= first && lane < first + count;
  const x = (lane: number) => (lane < first ? 2 : positionOf(Math.min(lane - first, count)));
  const own = x(graph.lane);
  // One path for each colour, since a busy row has dozens of lines.
  const paths = new Map<string, string>();
  let widest = Math.max(own, positionOf(2));
  const draw = (lines: GraphLine[], shape: (at: number) => string) => {
    for (const { lane, color } of lines.filter((line) => isInView(line.lane) || x(line.lane) !== own)) {
      paths.set(colorOf(color), (paths.get(colorOf(color)) ?? "") + shape(x(lane)));
      widest = Math.max(widest, x(lane));
    }
  };
  const passing = [...graph.through.slice(first, first + count)].flatMap((color, i) =>
    color === " " ? [] : { lane: first + i, color: Number(color) },
  );
  draw(passing, (at) => `M${at} 0V${rowHeight}`);
  draw(graph.in, (at) => curve(at, 0, own, middle));
  draw(graph.out, (at) => curve(own, middle, at, rowHeight));
  const tip = graph.lane < first ? -2 : 4;
  return (
    <svg className={styles.graph} width={widest + 6} height={rowHeight} aria-hidden="true">
      {[...paths].map(([color, shape]) => (
        <path key={color} d={shape} stroke={color} />
      ))}
      {isInView(graph.lane) ? (
        <circle
          cx={own}
          cy={middle}
          r={3.7}
          stroke={colorOf(graph.color)}
          fill={hollow ? "var(--canvas)" : colorOf(graph.color)}
        />
      ) : (
        <polygon
          points={`${own + tip},${middle} ${own + 2 - tip},${middle - 4} ${own + 2 - tip},${middle + 4}`}
          fill={colorOf(graph.color)}
        />
      )}
    </svg>
  );
}

interface Props {
  row: HistoryRow;
  /** Replaces the commit's subject. */
  text?: string;
  hollow?: boolean;
  lanes?: Lanes;
  /** How many letters its labels may have. Those that do not fit are counted, but for the first. */
  labelRoom?: number;
}

/** A commit's part of the graph, its refs and its subject. */
export function CommitLine({ row, text, hollow = row.isHead, lanes = { first: 0, count: 10 }, labelRoom = 30 }: Props) {
  const labels = joinLabels(row.labels);
  const shownLabels = countFitting(labels, labelRoom);
  const more = labels.slice(shownLabels);
  const tint = { color: colorOf(row.graph.color) };
  return (
    <>
      <Graph graph={row.graph} hollow={hollow} lanes={lanes} />
      {labels.slice(0, shownLabels).map(({ kind, name, remotes }) => (
        <span
          key={`${kind} ${name}`}
          className={styles.label}
          data-kind={kind}
          style={tint}
          title={[name, ...remotes].join("\n")}
        >
          {kind === "tag" && <Tag size={10} />}
          <span className="clip">{name}</span>
          {remotes.length > 0 && <Cloud size={11} role="img" aria-label={remotes.join(", ")} />}
        </span>
      ))}
      {more.length > 0 && (
        <span className="muted small" title={more.map((label) => label.name).join("\n")}>
          +{more.length}
        </span>
      )}
      <span className={`fill ${styles.subject}`} data-head={row.isHead}>
        {text ?? row.subject}
      </span>
    </>
  );
}
