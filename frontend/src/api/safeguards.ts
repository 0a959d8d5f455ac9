import { useQuery } from "@tanstack/react-query";
import {
  Agents,
  PreviewSetup,
  Service,
  SetIgnoredPatterns,
  SetPrompts,
  SetService,
  SetUp,
} from "../../wailsjs/go/app/Safeguards";
import { cache } from "./cache";
import { reloadSettings } from "./settings";
import type { SetupChange, SetupRequest } from "./types";

const serviceKey = ["app", "service"];
const setupsKey = ["app", "setups"];

/** Whether Belay starts at each login. */
export const useService = () => useQuery({ queryKey: serviceKey, queryFn: Service, staleTime: 0 });

export const setService = (on: boolean) => SetService(on).then(() => cache.invalidateQueries({ queryKey: serviceKey }));

export const useAgentSetups = () => useQuery({ queryKey: setupsKey, queryFn: Agents, staleTime: 0 });

export const useSetupPreview = (request: SetupRequest) =>
  useQuery({ queryKey: [...setupsKey, request], queryFn: () => PreviewSetup(request), gcTime: 0 });

/** Resolves to what the user must do next. A refusal reads the files again too. */
export const setUpAgent = (request: SetupRequest, shown: SetupChange[]) =>
  SetUp(request, shown).finally(() => cache.invalidateQueries({ queryKey: setupsKey }));

export const setKeepsPrompts = (on: boolean) => SetPrompts(on).then(reloadSettings);

export const setIgnoredPatterns = (include: string, exclude: string) =>
  SetIgnoredPatterns(include, exclude).then(reloadSettings);
