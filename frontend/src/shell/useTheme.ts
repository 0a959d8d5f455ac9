import { useLayoutEffect } from "react";
import { useSettings } from "../api/settings";

export function useTheme() {
  const chosen = useSettings().data?.settings.theme;
  useLayoutEffect(() => {
    const system = matchMedia("(prefers-color-scheme: dark)");
    const apply = () => {
      const isDark = chosen === "dark" || (chosen !== "light" && system.matches);
      document.documentElement.dataset.theme = isDark ? "dark" : "light";
    };
    apply();
    system.addEventListener("change", apply);
    return () => system.removeEventListener("change", apply);
  }, [chosen]);
}
