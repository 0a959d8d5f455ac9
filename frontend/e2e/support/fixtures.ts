import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { Agent } from "./agent";
import { ScriptedModel } from "./model";
import { freePort, Program, root } from "./program";
import { Repo } from "./repo";

export { expect };

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  folder: async ({}, use) => {
    const folder = realpathSync(mkdtempSync(join(tmpdir(), "belay-e2e-")));
    await use(folder);
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  },

  repo: ({ folder }, use) => use(Repo.init(join(folder, "shop"))),

  program: async ({ folder }, use) => {
    const program = new Program(join(folder, "home"));
    await use(program);
    await program.stop();
  },

  model: async ({ program }, use) => {
    const model = new ScriptedModel();
    await model.start();
    program.writeSettings({ assistant: { baseUrl: model.url, model: "scripted" } });
    await use(model);
    model.stop();
  },

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  agent: async ({}, use) => {
    const agent = new Agent();
    await use(agent);
    await agent.close();
  },

  /** Connects a second agent, once Belay is running. */
  connectOther: async ({ program }, use) => {
    const other = new Agent("Other Agent");
    await use(async () => {
      await other.connect(program.bridge);
      await other.begin();
      return other;
    });
    await other.close();
  },

  /** Starts an HTTP server on loopback for the length of the test, and returns its address. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  serve: async ({}, use) => {
    const servers = [];
    await use(async (answer) => {
      const server = createServer(answer);
      servers.push(server);
      await once(server.listen(0, "127.0.0.1"), "listening");
      return `http://127.0.0.1:${server.address().port}`;
    });
    for (const server of servers) server.close();
  },

  /** Starts the real backend, and shows its frontend in the browser. */
  launch: async ({ program, page }, use) => {
    const errors = [];
    // Wails' own script throws once as it loads.
    page.on("pageerror", (error) => error.stack?.includes("/wails/ipc.js") || errors.push(error));
    await use(async (path?: string, variables = {}) => {
      await program.stop();
      const devserver = `127.0.0.1:${await freePort()}`;
      const assetdir = join(root, "frontend/dist");
      program.start("build/.cache/belay-dev", path ? [path] : [], { devserver, assetdir, ...variables });
      await expect(() => fetch(`http://${devserver}`)).toPass({ intervals: [50] });
      await page.goto(`http://${devserver}`);
      await expect(page.getByRole("main")).toBeVisible();
    });
    expect(errors).toEqual([]);
  },

  /** Launches with MCP on, and returns an agent that is connected and knows the repository. */
  launchWithAgent: ({ program, launch, agent }, use) =>
    use(async (path: string) => {
      program.writeSettings({ mcp: { enabled: true } });
      await launch(path);
      await agent.connect(program.bridge);
      await agent.begin();
      return agent;
    }),

  /** The parts of the window, by the accessible names that scripts may rely on. */
  ui: ({ page }, use) => {
    const pane = (name) => page.getByRole("region", { name, exact: true });
    const dialog = page.getByRole("dialog");
    const sidebar = page.getByRole("navigation", { name: "Repository" });
    const history = pane("History");
    const commit = (subject) => history.getByRole("grid", { name: "Commits" }).getByText(subject, { exact: true });
    const composer = page.getByLabel("Message the assistant");
    return use({
      changes: pane("Changes"),
      history,
      diff: pane("Diff"),
      sidebar,
      details: pane("Selected commit"),
      chat: pane("Chat"),
      pane,
      dialog,
      /** The list of an interactive rebase. */
      todo: dialog.getByRole("grid", { name: "Commits" }),
      alert: page.getByRole("alert"),
      proposal: page.getByRole("complementary", { name: "New proposal" }),
      commit,
      assistant: page.getByRole("button", { name: "Assistant", exact: true }),
      undo: page.getByRole("button", { name: "Undo" }),
      summary: page.getByLabel("Summary"),
      commitButton: page.getByRole("button", { name: /^Commit \d/ }),
      button: (name) => page.getByRole("button", { name, exact: typeof name === "string" }),
      status: page.getByRole("contentinfo"),
      async menu(item) {
        await page.getByRole("menuitem", { name: item }).click();
      },
      /** Runs a command from the palette. */
      async command(name) {
        await expect(page.locator("[role=dialog], [role=menu]")).toHaveCount(0);
        await page.keyboard.press("Control+k");
        await page.getByRole("combobox").pressSequentially(name);
        await expect(page.getByRole("option", { selected: true })).toContainText(name);
        await page.keyboard.press("Enter");
      },
      /** The sidebar's row of a branch, a tag or a folder. */
      ref: (name) =>
        sidebar
          .getByRole("row")
          .filter({ has: page.locator("bdi", { hasText: new RegExp(`^${name}$`) }) })
          .last(),
      file: (path) => pane("Changes").getByRole("checkbox", { name: path, exact: true }),
      line: (name) => pane("Diff").getByRole("checkbox", { name, exact: true }),
      /** Opens the commit form, which is folded while there are no changes, and types in it. */
      async writeSummary(text) {
        await expect(pane("Changes")).toContainText("Nothing to commit");
        await page.keyboard.press("Control+l");
        await page.getByLabel("Summary").fill(text);
      },
      async ask(question) {
        await composer.fill(question);
        await composer.press("Enter");
      },
      async commitMenu(subject, item) {
        await commit(subject).click({ button: "right" });
        await page.getByRole("menuitem", { name: item }).click();
      },
      /** Ticks the box if there is one, and runs the plan in the dialog. */
      async approve() {
        const run = dialog.getByRole("button", { name: "Run" });
        if (await run.isDisabled()) await dialog.getByRole("checkbox").last().check();
        await run.click();
        await expect(dialog).toBeHidden();
      },
    });
  },
});
