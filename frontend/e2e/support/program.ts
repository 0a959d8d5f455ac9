import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join, resolve } from "node:path";
import { gitEnvironment } from "./repo";

export const root = join(import.meta.dirname, "../../..");

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** One instance of Belay, with a home of its own and no keyring. */
export class Program {
  private running = [];
  /** A file descriptor for standard error, if that is wanted. */
  errors = "ignore";

  constructor(readonly home: string) {
    mkdirSync(home, { recursive: true });
  }

  writeSettings(settings) {
    writeFileSync(join(this.home, "settings.json"), JSON.stringify({ version: 1, ...settings }));
  }

  /** Makes the next start a later one, which does not introduce Belay. */
  skipFirstRun() {
    const views = { firstRun: JSON.stringify({ isRead: true }) };
    writeFileSync(join(this.home, "state.json"), JSON.stringify({ version: 2, views }));
  }

  /** How the window was left, as far as that has reached the disk. */
  stored() {
    const path = join(this.home, "state.json");
    return existsSync(path) ? readFileSync(path, "utf8") : "";
  }

  /** One of the records in `stored`, such as "checks" and a worktree's path. It is empty until it has been written. */
  storedView(key: string) {
    const { views = {} } = JSON.parse(this.stored() || "{}");
    return JSON.parse(views[key] ?? "{}");
  }

  /** How a client starts this instance's bridge. */
  get bridge() {
    return { command: join(root, "build/bin/belay-cli"), args: ["mcp"], env: { BELAY_HOME: this.home } };
  }

  start(binary: string, args: string[], variables = {}) {
    const env = {
      ...gitEnvironment,
      BELAY_HOME: this.home,
      XDG_CACHE_HOME: join(this.home, "cache"),
      XDG_DATA_HOME: join(this.home, "data"),
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(this.home, "no-bus")}`,
      TMPDIR: this.home,
      SHELL: "", // or it would read the developer's own profile
      NO_AT_BRIDGE: "1",
      no_proxy: "127.0.0.1", // the tests' own servers
      ...variables,
    };
    const child = spawn(resolve(root, binary), args, { env, stdio: ["ignore", "ignore", this.errors], detached: true });
    this.running.push({ child, exited: once(child, "exit") });
    return child;
  }

  /** Lets the program see several commands as one change, however long they take. */
  pausedFor(commands) {
    for (const { child } of this.running) child.kill("SIGSTOP");
    commands();
    for (const { child } of this.running) child.kill("SIGCONT");
  }

  /** Ends the program and its web view's processes. */
  async stop() {
    for (const { child, exited } of this.running.splice(0)) {
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
      await exited;
    }
  }
}
