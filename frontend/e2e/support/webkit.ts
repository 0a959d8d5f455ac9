import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { expect } from "@playwright/test";
import WebSocket from "ws";
import { freePort, type Program } from "./program";

const xdotool = (...args) => execFileSync("xdotool", args.map(String), { encoding: "utf8" });

/** The shipped program's own window: read through WebKit's inspector, driven by real clicks and keys. */
export class Window {
  private calls = 0;
  private answers = new Map();

  private constructor(
    private socket: WebSocket,
    private target: string,
    readonly pid: number,
  ) {
    socket.on("message", (data) => {
      const { method, params } = JSON.parse(String(data));
      if (method !== "Target.dispatchMessageFromTarget") return;
      const { id, result } = JSON.parse(params.message);
      this.answers.get(id)?.(result);
    });
  }

  static async open(program: Program, path: string, binary = "build/bin/belay", variables = {}) {
    const address = `127.0.0.1:${await freePort()}`;
    const { pid } = program.start(binary, [path], { ...variables, WEBKIT_INSPECTOR_HTTP_SERVER: address });
    const listed = async () => expect(await (await fetch(`http://${address}`)).text()).toContain("wails://");
    await expect(listed).toPass({ intervals: [20] });
    const socket = new WebSocket(`ws://${address}/socket/1/1/WebPage`);
    const [created] = await once(socket, "message");
    socket.on("error", () => {}); // the program is killed at the end
    return new Window(socket, JSON.parse(String(created)).params.targetInfo.targetId, pid);
  }

  private send(method: string, params) {
    const id = ++this.calls;
    const answered = new Promise((resolve) => this.answers.set(id, resolve));
    const message = JSON.stringify({ id, method, params });
    this.socket.send(
      JSON.stringify({ id, method: "Target.sendMessageToTarget", params: { targetId: this.target, message } }),
    );
    return answered.finally(() => this.answers.delete(id));
  }

  async evaluate(script: (...args) => unknown, ...args) {
    const expression = `(${script})(...${JSON.stringify(args)})`;
    const isAsync = expression.startsWith("(async");
    const answer = await this.send("Runtime.evaluate", { expression, returnByValue: !isAsync });
    const promise = { promiseObjectId: answer?.result.objectId, returnByValue: true };
    return (isAsync ? await this.send("Runtime.awaitPromise", promise) : answer)?.result.value;
  }

  text(selector: string) {
    return this.evaluate((css) => document.querySelector(css)?.textContent ?? "", selector);
  }

  /** Clicks the first enabled element that matches the selector and holds the text, once it has stopped moving. */
  async click(selector: string, text = "", button = 1) {
    const find = (css, words) => {
      const found = [...document.querySelectorAll(css)].find((e) => !e.disabled && e.textContent.includes(words));
      const box = found?.getBoundingClientRect();
      return box && [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)];
    };
    let centre = null;
    await expect(async () => {
      const before = centre;
      centre = await this.evaluate(find, selector, text);
      expect(centre, `${selector} ${text}`).toEqual(before ?? "a first position");
    }).toPass({ intervals: [60], timeout: 20_000 });
    const id = xdotool("search", "--sync", "--onlyvisible", "--pid", this.pid).trim().split("\n")[0];
    xdotool("windowfocus", "--sync", id, "mousemove", "--window", id, ...centre, "click", button);
  }

  /** Returns once the text has arrived, since a click can overtake keys that are still queued. */
  async type(text: string) {
    xdotool("type", "--", text);
    await expect.poll(() => this.evaluate(() => document.activeElement.value)).toContain(text);
  }

  press(key: string) {
    xdotool("key", key);
  }
}
