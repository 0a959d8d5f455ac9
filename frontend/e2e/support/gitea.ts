import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { freePort, root } from "./program";
import { Repo } from "./repo";

/** A real Gitea on loopback, with the repository author/shop, to which the user reviewer may write too. */
export class Gitea {
  url = "";
  private server;

  constructor(private folder: string) {}

  async start() {
    mkdirSync(this.folder);
    const port = await freePort();
    this.url = `http://127.0.0.1:${port}`;
    this.server = spawn(join(root, "build/gitea"), [this.folder, String(port)], { stdio: "ignore", detached: true });
    await expect.poll(() => existsSync(join(this.folder, "ready")), { timeout: 90_000 }).toBe(true);
  }

  async stop() {
    process.kill(-this.server.pid, "SIGKILL");
    await once(this.server, "exit");
  }

  tokenOf = (user) => readFileSync(join(this.folder, `${user}.token`), "utf8").trim();

  /** A clone whose credential helper has the user's token. */
  clone(user, dir) {
    const repo = Repo.init(dir);
    repo.sh(`git config credential.helper '!f() { echo username=${user}; echo password=${this.tokenOf(user)}; }; f'
      git config http.proxy ''; git remote add origin ${this.url}/author/shop.git; git fetch -q; git switch -q main`);
    return repo;
  }

  /** Asks about the repository, or with a body, posts to it. */
  async api(user, path, body?) {
    const response = await fetch(`${this.url}/api/v1/repos/author/shop/${path}`, {
      method: body ? "POST" : "GET",
      headers: { Authorization: `token ${this.tokenOf(user)}`, "Content-Type": "application/json" },
      body: JSON.stringify(body),
    });
    expect(response.ok).toBe(true);
    return response.json();
  }
}
