import { keepPreviousData, useQuery } from "@tanstack/react-query";
import {
  Describe,
  Find,
  KeyStatus,
  List,
  Method,
  Presets,
  RemoveKey,
  Save,
  SetShareContent,
  Test,
} from "../../wailsjs/go/app/Models";
import { Load, SetBackgroundFetch, SetLanguage, SetTheme, SetTools } from "../../wailsjs/go/app/Preferences";
import { cache } from "./cache";
import { call } from "./call";
import type { AssistantSettings, Connection } from "./types";

const settingsKey = ["app", "settings"];
const keysKey = ["app", "keys"];
export const reloadSettings = () => cache.invalidateQueries({ queryKey: settingsKey });

/** The file is read again whenever a view of it appears, so edits by hand take effect. */
export const useSettings = () => useQuery({ queryKey: settingsKey, queryFn: Load, staleTime: 0 });

export const knownSettings = () => cache.getQueryData<Awaited<ReturnType<typeof Load>>>(settingsKey)?.settings;

export const setTheme = (theme: string) => SetTheme(theme).then(reloadSettings);

export const setLanguage = (language: string) => SetLanguage(language).then(reloadSettings);

export const setTools = (editor: string, terminal: string) => SetTools(editor, terminal).then(reloadSettings);

export const setBackgroundFetch = (on: boolean) => SetBackgroundFetch(on).then(reloadSettings);

/** Says where a base URL leads, without contacting it. */
export const useServer = (baseUrl: string) =>
  useQuery({
    queryKey: ["app", "server", baseUrl],
    queryFn: () => Describe(baseUrl),
    enabled: baseUrl !== "",
    placeholderData: keepPreviousData,
  });

export const useKeyStatus = (baseUrl: string) =>
  useQuery({
    queryKey: [...keysKey, baseUrl],
    queryFn: ({ signal }) => call((c) => KeyStatus(c, baseUrl), signal),
    placeholderData: keepPreviousData, // or the form would jump under the pointer as the address loses focus
    enabled: baseUrl !== "",
  });

export const usePresets = () => useQuery({ queryKey: ["app", "presets"], queryFn: Presets });

export const listModels = (connection: Connection, signal: AbortSignal) => call((c) => List(c, connection), signal);

export const findServers = (signal: AbortSignal) => call(Find, signal);

const methodKey = ["app", "method"];

/** Resolves to the method that suits the model. */
export const testConnection = (connection: Connection, signal: AbortSignal) =>
  call((c) => Test(c, connection), signal).finally(() => cache.invalidateQueries({ queryKey: methodKey }));

/** How the chat asks a model. It is "automatic" until a test or the user has chosen. */
export const useMethod = (settings?: AssistantSettings) =>
  useQuery({
    queryKey: [...methodKey, settings],
    queryFn: () => (settings ? Method(settings) : null),
  }).data;

export async function saveConnection(connection: Connection, signal: AbortSignal) {
  const key = await call((c) => Save(c, connection), signal);
  await reloadSettings();
  void cache.invalidateQueries({ queryKey: keysKey }); // a locked keyring may ask for its password
  return key;
}

export const removeKey = (baseUrl: string, signal: AbortSignal) =>
  call((c) => RemoveKey(c, baseUrl), signal).then(() => cache.invalidateQueries({ queryKey: keysKey }));

export const setShareContent = (on: boolean) => SetShareContent(on).then(reloadSettings);
