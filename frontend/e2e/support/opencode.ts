import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { expect } from "@playwright/test";
import type { ScriptedModel } from "./model";
import { type Program, root } from "./program";
import { gitEnvironment } from "./repo";

/** The real OpenCode, with a home of its own, a scripted model, and what `belay setup` adds. */
export class OpenCode {
  output = "";
  private env;
  private child;

  constructor(home: string, program: Program, model: ScriptedModel) {
    // It calls its makers when it can.
    expect(Object.keys(networkInterfaces()), "run it with make test-opencode").toEqual(["lo"]);
    this.env = {
      ...Object.fromEntries(Object.entries(gitEnvironment).filter(([name]) => !/^XDG_|_proxy$/i.test(name))),
      HOME: home,
      BELAY_HOME: program.home,
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      npm_config_registry: model.url,
    };
    const provider = { npm: "@ai-sdk/openai-compatible", options: { baseURL: model.url }, models: { model: {} } };
    const settings = {
      model: "scripted/model",
      autoupdate: false,
      permission: "allow",
      provider: { scripted: provider },
    };
    mkdirSync(join(home, ".config/opencode"), { recursive: true });
    writeFileSync(join(home, ".config/opencode/opencode.json"), JSON.stringify(settings));
    execFileSync(join(root, "build/bin/belay-cli"), ["setup", "opencode", "--yes"], { env: this.env });
  }

  /** Resolves with its exit code. With a title given, the model is asked for nothing but the work. */
  async run(folder: string, prompt: string) {
    const options = { cwd: folder, env: { ...this.env, PWD: folder }, stdio: ["ignore", "pipe", "pipe"] };
    this.child = spawn("opencode", ["run", "--title", "Test", prompt], options);
    for (const stream of [this.child.stdout, this.child.stderr]) stream.on("data", (text) => (this.output += text));
    return (await once(this.child, "exit"))[0];
  }

  stop() {
    this.child?.kill("SIGKILL");
  }
}
