import { useCallback, useState } from "react";

/** Returns an element's width in pixels, and the ref to give that element. */
export function useWidth(guess: number) {
  const [width, setWidth] = useState(guess);
  const measure = useCallback((element: HTMLElement) => {
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [width, measure] as const;
}
