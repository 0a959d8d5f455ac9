import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { type Program, root } from "./program";
import { gitEnvironment, type Repo } from "./repo";

/** An outside agent that has Belay's hooks. */
export class HookedAgent {
  constructor(
    private program: Program,
    private repo: Repo,
  ) {}

  private send(name: string, fields: object) {
    return execFileSync(join(root, "build/bin/belay-cli"), ["hook", "claude-code"], {
      input: JSON.stringify({ hook_event_name: name, session_id: "one", cwd: this.repo.dir, ...fields }),
      env: { ...gitEnvironment, BELAY_HOME: this.program.home },
      encoding: "utf8",
    });
  }

  prompt(prompt: string) {
    this.send("UserPromptSubmit", { prompt });
  }

  /** Returns what the hook tells the agent afterwards. */
  run(command: string) {
    const call = { tool_name: "Bash", tool_input: { command } };
    this.send("PreToolUse", call);
    this.repo.sh(command);
    return this.send("PostToolUse", call);
  }

  /** Returns the hook's reason to go on, if it has one. */
  stop() {
    return this.send("Stop", {});
  }

  /** Uses the command line, as from its shell. */
  belay(...args: string[]) {
    const env = { ...gitEnvironment, BELAY_HOME: this.program.home };
    return execFileSync(join(root, "build/bin/belay-cli"), args, { cwd: this.repo.dir, env, encoding: "utf8" });
  }
}
