import i18next from "i18next";
import { useLayoutEffect } from "react";
import { useSettings } from "../api/settings";
import { systemLanguage } from "../locales/i18n";

export function useLanguage() {
  const language = useSettings().data?.settings.language || systemLanguage;
  useLayoutEffect(() => {
    document.documentElement.lang = language; // it chooses the forms of Han characters
    if (language !== i18next.language) void i18next.changeLanguage(language);
  }, [language]);
}
