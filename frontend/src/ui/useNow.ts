import { useEffect, useState } from "react";

const step = 20;

/** The time in seconds since the Unix epoch. It moves in steps, often enough to show minutes. */
export function useNow() {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick(Date.now()), 1000 * step);
    return () => clearInterval(timer);
  }, []);
  return step * Math.ceil(Date.now() / 1000 / step);
}
