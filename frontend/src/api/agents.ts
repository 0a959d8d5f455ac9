import { useQuery } from "@tanstack/react-query";
import { Door, Hook, Recipes, SetEnabled, SetSecretPatterns } from "../../wailsjs/go/app/Agents";
import { EventsOn } from "../../wailsjs/runtime/runtime";
import { cache } from "./cache";
import { reloadSettings } from "./settings";

const doorKey = ["app", "door"];

EventsOn("agents", async () => {
  await cache.cancelQueries({ queryKey: doorKey }); // a first read that is under way would not be made again
  await cache.invalidateQueries({ queryKey: doorKey });
});

/** Whether MCP is on, and who is connected. */
export const useDoor = () => useQuery({ queryKey: doorKey, queryFn: Door, staleTime: 0 });

export const useRecipes = () => useQuery({ queryKey: ["app", "recipes"], queryFn: Recipes });

export const useHookRecipe = () => useQuery({ queryKey: ["app", "hook"], queryFn: Hook });

export const setMcpEnabled = SetEnabled;

export const setSecretPatterns = (lines: string) => SetSecretPatterns(lines).then(reloadSettings);
