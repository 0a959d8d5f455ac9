import { t } from "i18next";
import type { HistoryScope } from "../api/types";
import { show } from "../state/layout";
import { changeScope, useScope } from "../state/scope";
import type { Command } from "../ui/command";

/** What the button above History says. */
export function scopeName({ only, chosen = [] }: HistoryScope) {
  if (only === "local") return t("history.localBranches");
  if (only !== "chosen") return t("history.allBranches");
  return chosen.length > 0 ? t("history.chosenBranches", { count: chosen.length }) : t("history.currentBranch");
}

const usual = { all: {}, local: { only: "local" }, current: { only: "chosen" } } satisfies Record<string, HistoryScope>;

/** `isShort` is for the menu above History, where the place need not be said. */
export function scopeCommands(scope: HistoryScope, isShort = false): Command[][] {
  const refs = (["all", "local", "current"] as const).map((name) => ({
    id: `history.scope.${name}`,
    label: isShort ? scopeName(usual[name]) : t(`history.scope.${name}`),
    run: () => changeScope({ only: "", chosen: [], ...usual[name] }),
  }));
  const firstParent = {
    id: "history.firstParent",
    label: t(scope.firstParent ? "history.allParents" : "history.firstParents"),
    run: () => changeScope({ firstParent: !scope.firstParent }),
  };
  return [refs, [firstParent]];
}

/** Takes the full names of refs. History always has the current branch too. */
export const showOnlyCommand = (names: string[]): Command => ({
  id: "history.showOnly",
  label: t("history.showOnly", { count: names.length }),
  run() {
    changeScope({ only: "chosen", chosen: names });
    show({ view: "work" });
  },
});

export const showTooCommand = (name: string): Command => ({
  id: "history.showToo",
  label: t("history.showToo"),
  run() {
    changeScope({ only: "chosen", chosen: [...new Set(useScope.getState().scope.chosen).add(name)] });
    show({ view: "work" });
  },
});
