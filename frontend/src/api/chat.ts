import i18next from "i18next";
import { create } from "zustand";
import { ask, forgetConversation, onChatEnded } from "./assistant";
import { useSession } from "./call";
import { choiceShared } from "./choice";
import { faultOf } from "./fault";
import { latestOf, usePlans } from "./plans";
import { stepsRun } from "./steps";
import type { Answer, Plan, Question, ReviewRequest } from "./types";

/** `review` is the one that a question is about, and that gets the comments which are kept. */
type About = { review?: ReviewRequest };

export interface Turn {
  question: Question & About;
  answer: Answer;
  /** What the user has done with the comments on offer, by their place in the answer. */
  fates?: Record<number, "kept" | "dropped">;
}

interface Chat {
  turns: Turn[];
  /** What is typed and not yet sent. */
  draft: string;
  /** Present while an answer is coming. */
  running?: AbortController;
  /** Present after a change of branch, with the plan that made it, if it was the assistant's. */
  restarted?: { by?: string };
}

/** The chat outlives the sidebar, which can be hidden in mid-answer. */
export const useChat = create<Chat>(() => ({ turns: [], draft: "" }));

export const hasBegun = ({ turns, restarted }: Chat) => turns.length > 0 || Boolean(restarted);

export type Asked = Pick<Question, "kind"> & Partial<Question> & About;

export const noAnswer: Answer = { revision: 0, parts: [], done: false };

let asked = Date.now();

/** Passes each form of the answer to `show`. A failure is in the last. */
export async function answerTo(question: Asked, show: (answer: Answer) => void, signal: AbortSignal) {
  try {
    await ask({ id: "", text: "", ...question, language: i18next.language }, show, signal);
  } catch (error) {
    show({ ...noAnswer, done: true, error: faultOf(error) });
  }
}

export const changeTurn = (id: string, change: (turn: Turn) => Partial<Turn>) =>
  useChat.setState(({ turns }) => ({
    turns: turns.map((turn) => (turn.question.id === id ? { ...turn, ...change(turn) } : turn)),
  }));

let answering = Promise.resolve();

/** Stops any answer that is coming. Asking a turn's question again replaces that turn. */
export function askAssistant(request: Asked) {
  stop();
  const question = { id: String(++asked), text: "", language: "", ...request };
  const running = new AbortController();
  useChat.setState(({ turns }) => ({
    turns: [...turns.filter((turn) => turn.question.id !== question.id), { question, answer: noAnswer }],
    running,
  }));
  const show = (answer: Answer) => changeTurn(question.id, () => ({ answer }));
  answering = answering.then(async () => {
    await choiceShared();
    if (running.signal.aborted) show({ ...noAnswer, done: true });
    else await answerTo(question, show, running.signal);
    if (useChat.getState().running === running) useChat.setState({ running: undefined });
  });
}

export const stop = () => useChat.getState().running?.abort();

function clear(restarted?: Chat["restarted"]) {
  stop();
  useChat.setState({ turns: [], running: undefined, restarted });
}

export function startNewChat() {
  clear();
  return forgetConversation();
}

/** The chats of the worktrees that the window has left, by path. */
const left = new Map<string, Pick<Chat, "turns" | "draft">>();

const stopped = (turn: Turn): Turn => ({ ...turn, answer: { ...turn.answer, done: true } });

useSession.subscribe(({ repository }, before) => {
  if (repository === before.repository) return;
  const { turns, draft } = useChat.getState();
  if (before.repository) left.set(before.repository.path, { turns: turns.map(stopped), draft });
  clear();
  const earlier = repository?.resumesChat ? left.get(repository.path) : undefined;
  useChat.setState(earlier ?? { draft: "" });
});

onChatEnded(() => {
  const { turns, draft } = useChat.getState();
  const plans = usePlans.getState();
  const hasSwitched = (plan: Plan) => plan === plans.lastRun && stepsRun(plan).some((step) => step.switches);
  const proposed = turns.flatMap(({ answer }) => answer.parts.flatMap((part) => latestOf(plans, part.planId) ?? []));
  const by = proposed.findLast((plan) => plan.status === "running" || hasSwitched(plan));
  // A question that got no answer goes back to where it can be sent again.
  const last = turns.at(-1);
  const isUnanswered = last && (!last.answer.done || last.answer.error?.code === "cancelled");
  if (isUnanswered && last.question.kind === "chat" && !by && draft === "")
    useChat.setState({ draft: last.question.text });
  if (turns.length > 0) clear({ by: by?.planId });
});
