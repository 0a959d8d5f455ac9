import { create } from "zustand";
import { onLeaveRepository } from "../api/call";

export interface Question {
  label: string;
  hint?: string;
  initial?: string;
  optional?: boolean;
  /** Adds a button that opens the system's folder dialog. */
  isFolder?: boolean;
  /** The same, for a file. */
  isFile?: boolean;
  /** Hides what is typed. */
  isSecret?: boolean;
  /** Makes it a text of this many lines. */
  rows?: number;
  /** Stands in an empty text, to say what that means. */
  placeholder?: string;
  /** Adds a button that writes the text, given all the answers so far. */
  writer?: { label: string; write: (answers: string[], signal: AbortSignal) => Promise<string> };
  /** Makes it a choice of one of these, by value. */
  options?: Record<string, string>;
  /** Makes it a choice of any of these. The answer has each that is ticked, with a NUL after it. */
  checks?: string[];
}

export interface Form {
  title: string;
  description: string;
  questions: Question[];
  /** A check box, which starts ticked. */
  toggle?: string;
  button: string;
  /** Keeps it open after `submit`, which then closes it once its plan has run. */
  staysUntilRun?: boolean;
  submit: (answers: string[], isTicked: boolean, signal: AbortSignal) => Promise<unknown>;
}

export const useForm = create<{ form?: Form; opened: number }>(() => ({ opened: 0 }));

export const closeForm = () => useForm.setState({ form: undefined });

onLeaveRepository(closeForm);

/**
 * Asks for the few things that an operation needs, such as a name. It stays open if the operation is refused. One that
 * comes late, as after a wait for a server, never takes the place of one that the user is filling in.
 */
export const askFor = (form: Form) => useForm.setState((now) => (now.form ? now : { form, opened: now.opened + 1 }));

/** Whether a form has text that waits under its preview. */
export const hasWaitingForm = () => Boolean(useForm.getState().form?.staysUntilRun);
