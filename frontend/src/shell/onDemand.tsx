import { useQuery } from "@tanstack/react-query";
import type { ComponentType } from "react";

/**
 * A component whose code is loaded when it is first shown, so that a launch neither waits for it nor holds it.
 * React's own `lazy` would keep it back for 300 ms.
 */
export function onDemand<Name extends string, Props extends object>(
  name: Name,
  load: () => Promise<Record<Name, ComponentType<Props>>>,
) {
  const query = {
    queryKey: ["app", "code", name],
    queryFn: load,
    gcTime: Number.POSITIVE_INFINITY,
    throwOnError: true,
  };
  return function Loaded(props: Props) {
    const Component: ComponentType<Props> | undefined = useQuery(query).data?.[name];
    return Component && <Component {...props} />;
  };
}
