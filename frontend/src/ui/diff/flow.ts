import { createContext, type RefObject } from "react";

/** A diff that is one of several in a single scroll has no scrollbar of its own. */
export interface Flow {
  scroller: RefObject<HTMLElement | null>;
  /** About where the diff starts in that, in pixels. */
  offset: number;
  /** The height that its file is taken to need. */
  size: number;
}

export const FlowContext = createContext<Flow | undefined>(undefined);
