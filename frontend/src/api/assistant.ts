import { Ask, CheckedTree, NewChat } from "../../wailsjs/go/app/Assistant";
import { EventsOn } from "../../wailsjs/runtime/runtime";
import { call } from "./call";
import { choiceShared } from "./choice";
import type { Answer, Question } from "./types";

/** Passes each newer form of the answer to `onAnswer`, the finished one last. Aborting the signal stops it. */
export function ask(question: Question, onAnswer: (answer: Answer) => void, signal: AbortSignal) {
  return call(async (c) => {
    let revision = -1;
    const receive = (id: string, answer: Answer) => {
      if (id !== c.id || answer.revision <= revision) return;
      revision = answer.revision;
      onAnswer(answer);
    };
    const stopListening = EventsOn("answer", receive);
    try {
      receive(c.id, await Ask(c, question));
    } finally {
      stopListening();
    }
  }, signal);
}

export const forgetConversation = () => call(NewChat);

/** Calls back when the branch has changed, and the backend has started afresh. */
export const onChatEnded = (end: () => void) => EventsOn("chatEnded", end);

export const checkedTree = (signal: AbortSignal) => choiceShared().then(() => call(CheckedTree, signal));
