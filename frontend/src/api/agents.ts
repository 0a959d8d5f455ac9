import { useQuery } from "@tanstack/react-query";
import { Recipes, SetEnabled, SetSecretPatterns, Status } from "../../wailsjs/go/app/Agents";
import { EventsOn } from "../../wailsjs/runtime/runtime";
import { cache } from "./cache";
import { reloadSettings } from "./settings";

const statusKey = ["app", "agentStatus"];

EventsOn("agents", async () => {
  await cache.cancelQueries({ queryKey: statusKey }); // a first read that is under way would not be made again
  await cache.invalidateQueries({ queryKey: statusKey });
});

/** Whether MCP is on, and who is connected. */
export const useAgentStatus = () => useQuery({ queryKey: statusKey, queryFn: Status, staleTime: 0 });

export const useRecipes = () => useQuery({ queryKey: ["app", "recipes"], queryFn: Recipes });

export const setMcpEnabled = SetEnabled;

export const setSecretPatterns = (lines: string) => SetSecretPatterns(lines).then(reloadSettings);
