import { useMutation } from "@tanstack/react-query";
import { useRef } from "react";
import { faultOf } from "../api/fault";

/** Work that a form starts, with its progress and its failure to show in place. */
export function useTask<Result>(work: (signal: AbortSignal) => Promise<Result>) {
  const controller = useRef<AbortController>(undefined);
  const { mutate, reset, isPending, isSuccess, error, data } = useMutation({
    mutationFn: () => {
      controller.current = new AbortController();
      return work(controller.current.signal);
    },
  });
  return {
    start: () => isPending || mutate(),
    cancel: () => controller.current?.abort(),
    reset,
    isRunning: isPending,
    hasSucceeded: isSuccess,
    result: data,
    fault: error ? faultOf(error) : undefined,
  };
}
