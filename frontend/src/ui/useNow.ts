import { useEffect, useState } from "react";

const now = () => Date.now() / 1000;

/** The time in seconds since the Unix epoch. The component is drawn again often enough to show minutes. */
export function useNow() {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick(now), 20_000);
    return () => clearInterval(timer);
  }, []);
  return now();
}
