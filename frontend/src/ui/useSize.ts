import { useCallback, useState } from "react";

/** Returns one side of an element, in pixels, and the ref that measures it. Until then it is the guess. */
function useSide(side: "width" | "height", guess: number) {
  const [size, setSize] = useState(guess);
  const measure = useCallback((element: HTMLElement | null) => {
    if (!element) return;
    const observer = new ResizeObserver(([entry]) => entry && setSize(entry.contentRect[side]));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [size, measure] as const;
}

export const useWidth = (guess: number) => useSide("width", guess);

export const useHeight = (guess: number) => useSide("height", guess);
