import { type HTMLAttributes, useLayoutEffect, useRef } from "react";
import styles from "./Tail.module.css";

/** Scroll positions are fractional on a scaled screen, and heights are rounded. */
const slack = 2;

interface Props extends HTMLAttributes<HTMLDivElement> {
  /** Each new value brings the reader back to the end. */
  reveal?: number;
}

/**
 * Stays at the end as its content grows, unless the reader has scrolled back. CSS's column-reverse would move the text
 * under that reader, and WebKit misplaces its scrollbar.
 */
export function Tail({ reveal, children, ...props }: Props) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => (ref.current ? follow(ref.current) : undefined), [reveal]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <div ref={ref} className={styles.tail} tabIndex={0} {...props}>
      <div>{children}</div>
    </div>
  );
}

function follow(scroller: HTMLElement) {
  let before = { scrollHeight: 0, clientHeight: 0 };
  const observer = new ResizeObserver(() => {
    const { scrollTop, scrollHeight, clientHeight } = scroller;
    const wasAtEnd = scrollTop + Math.max(clientHeight, before.clientHeight) >= before.scrollHeight - slack;
    if (wasAtEnd) scroller.scrollTop = scrollHeight;
    before = { scrollHeight, clientHeight };
  });
  for (const element of [scroller, ...scroller.children]) observer.observe(element);
  return () => observer.disconnect();
}
