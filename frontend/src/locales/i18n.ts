import i18next from "i18next";
import { initReactI18next } from "react-i18next";
import backend from "../../../backend/message/en.json";
import backendChinese from "../../../backend/message/zh-CN.json";
import type { Message } from "../api/types";
import ui from "./en.json";
import uiChinese from "./zh-CN.json";

declare module "i18next" {
  interface CustomTypeOptions {
    defaultNS: "ui";
    resources: { ui: typeof ui; backend: Record<string, string> };
  }
}

/** Each language's name, in that language. */
export const languages = { en: "English", "zh-CN": "简体中文" };

export const resources = {
  en: { ui, backend },
  "zh-CN": { ui: uiChinese, backend: backendChinese },
} satisfies Record<keyof typeof languages, unknown>;

export const systemLanguage = globalThis.navigator?.language.startsWith("zh") ? "zh-CN" : "en";

void i18next.use(initReactI18next).init({
  lng: systemLanguage,
  fallbackLng: "en",
  defaultNS: "ui",
  resources,
  initAsync: false,
  // React escapes what it draws.
  interpolation: { escapeValue: false },
});

/** Translates one of the backend's sentences. */
export function say({ key, values, topic }: Message): string {
  const count = values.count === undefined ? undefined : Number(values.count);
  // These placeholders hold Belay's own words. The others hold a user's text, which stays as it is.
  const terms = ["operation", "kind", "status"].map((name) => [name, values[name] && named("term", values[name])]);
  const replace = { ...values, ...Object.fromEntries(terms), topic: topic && say(topic) };
  return i18next.t(key, { ns: "backend", count, replace });
}

/** Translates a value that the backend chose, such as a plan's status, from the section that lists them. */
export function named(section: keyof typeof ui.names, name: string, values?: Record<string, string>): string {
  return i18next.t(`names.${section}.${name}`, { defaultValue: name, replace: values });
}

const agentNames: Record<string, string> = {
  "claude-code": "Claude Code",
  codex: "Codex",
  cursor: "Cursor",
  gemini: "Gemini CLI",
  opencode: "OpenCode",
};

/** The product's own name, which is the same in every language. */
export const agentName = (id: string) => agentNames[id] ?? id;
