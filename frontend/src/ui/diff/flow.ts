import { createContext, type RefObject } from "react";
import type { FoundLine } from "../../api/types";

/** How far down a line lies in the scroll, in pixels. That is known once its file has been drawn. */
export interface FoundPlace {
  line: FoundLine;
  offset: number;
}

/** A diff that is one of several in a single scroll has no scrollbar of its own. */
export interface Flow {
  scroller: RefObject<HTMLElement | null>;
  /** About where the diff starts in that, in pixels. */
  offset: number;
  /** The height that its file is taken to need. */
  size: number;
  onFoundAt: (place: FoundPlace) => void;
}

export const FlowContext = createContext<Flow | undefined>(undefined);
