import { create } from "zustand";
import { ask, forgetConversation } from "../../api/assistant";
import { onLeaveRepository } from "../../api/call";
import { faultOf } from "../../api/fault";
import type { Answer } from "../../api/types";

export interface Turn {
  id: number;
  question: string;
  answer: Answer;
}

interface Chat {
  turns: Turn[];
  /** What is typed and not yet sent. */
  draft: string;
  /** Present while an answer is coming. */
  running?: AbortController;
}

/** The chat outlives the sidebar, which can be hidden in mid-answer. */
export const useChat = create<Chat>(() => ({ turns: [], draft: "" }));

let turnsTaken = 0;

export async function send() {
  const { turns, draft, running } = useChat.getState();
  const question = draft.trim();
  if (running || question === "") return;
  const id = ++turnsTaken;
  const controller = new AbortController();
  const empty: Answer = { revision: 0, parts: [], done: false };
  useChat.setState({ turns: [...turns, { id, question, answer: empty }], draft: "", running: controller });

  const show = (answer: Answer) =>
    useChat.setState((chat) => ({ turns: chat.turns.map((turn) => (turn.id === id ? { ...turn, answer } : turn)) }));
  try {
    await ask(question, show, controller.signal);
  } catch (error) {
    show({ ...empty, done: true, error: faultOf(error) });
  }
  if (useChat.getState().running === controller) useChat.setState({ running: undefined });
}

export const stop = () => useChat.getState().running?.abort();

function clear() {
  stop();
  useChat.setState({ turns: [], running: undefined });
}

export function startNewChat() {
  clear();
  return forgetConversation();
}

onLeaveRepository(clear);
