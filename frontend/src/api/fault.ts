import type { Fault } from "./types";

/** An error that the backend has already described, such as that of a failed plan. */
export class FaultError extends Error {
  constructor(fault: Fault) {
    super(JSON.stringify(fault));
  }
}

/** The failure of a step, after earlier ones have run. */
export class HalfDoneError extends FaultError {}

/** Reads the backend's description of an error, which travels as JSON in the error's text. */
export function faultOf(error: unknown): Fault {
  const text = error instanceof Error ? error.message : String(error);
  if (text.startsWith('{"code":')) return JSON.parse(text) as Fault;
  return { code: "unexpected", message: { key: "error.unexpected", values: { cause: text } } };
}
