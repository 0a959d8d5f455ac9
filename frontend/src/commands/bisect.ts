import { t } from "i18next";
import type { Bisect } from "../api/types";
import type { Command } from "../ui/command";
import { operate } from "./operate";

export const verdicts = ["bad", "good", "skip"] as const;

/** It begins a bisect if there is none. */
export const mark = (verdict: (typeof verdicts)[number], target: string) =>
  operate({ action: "bisect_mark", verdict, target });

export const markCommands = (target: string): Command[] =>
  verdicts.map((verdict) => ({
    id: `bisect.${verdict}`,
    label: t(`bisect.mark.${verdict}`),
    run: () => mark(verdict, target),
  }));

export const endBisectCommand = (bisect?: Bisect): Command => ({
  id: "bisect.end",
  label: t("bisect.end"),
  whyDisabled: !bisect && t("why.noBisect"),
  run: () => operate({ action: "bisect_end" }),
});
