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
    execFileSync(join(root, "build/bin/belay-cli"), ["hook", "claude-code"], {
      input: JSON.stringify({ hook_event_name: name, session_id: "one", cwd: this.repo.dir, ...fields }),
      env: { ...gitEnvironment, BELAY_HOME: this.program.home },
    });
  }

  prompt(prompt: string) {
    this.send("UserPromptSubmit", { prompt });
  }

  run(command: string) {
    const call = { tool_name: "Bash", tool_input: { command } };
    this.send("PreToolUse", call);
    this.repo.sh(command);
    this.send("PostToolUse", call);
  }
}
