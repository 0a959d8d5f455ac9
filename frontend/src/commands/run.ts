import { endRefusal, refuse } from "../state/refusal";
import type { Command } from "../ui/command";

/** Runs a command for a key, which unlike a button cannot show beforehand that it is disabled. */
export function runOrRefuse({ whyDisabled, run }: Pick<Command, "whyDisabled" | "run">) {
  if (whyDisabled) {
    refuse(whyDisabled);
    return;
  }
  endRefusal();
  run();
}
