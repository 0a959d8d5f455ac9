import type { Moment, Review } from "../../api/types";
import { secondsOf } from "../../locales/time";

/** What an agent did for one prompt. */
export interface Turn {
  id: string;
  agent: string;
  prompt?: string;
  time: number;
  points: string[];
  /** A point names only its first few files, so there may be more. */
  files: Set<string>;
}

/** The turns that made a review's work, the newest first. `worktree` is the id of its worktree, if it has one. */
export function turnsOf(moments: Moment[], { branch, began }: Pick<Review, "branch" | "began">, worktree?: string) {
  const turns = new Map<string, Turn>();
  for (const { id, time, agent, edits, ...place } of moments) {
    const isOnBranch = branch === `refs/heads/${place.branch}`;
    const isHere = worktree === undefined ? isOnBranch : place.worktree === worktree && (isOnBranch || !place.branch);
    if (!agent?.turn || !edits?.count || !isHere || secondsOf(time) < began) continue;
    const first = { id: agent.turn, agent: agent.name, prompt: agent.prompt, time: secondsOf(time) };
    const turn: Turn = turns.get(agent.turn) ?? { ...first, points: [], files: new Set() };
    turn.points.push(id);
    for (const path of edits.paths ?? []) turn.files.add(path);
    turns.set(agent.turn, turn);
  }
  return [...turns.values()];
}
