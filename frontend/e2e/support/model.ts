import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** An OpenAI-compatible server on loopback that plays a script. */
export class ScriptedModel {
  requests = [];
  /** If set, any other key is refused. */
  key = "";
  url = "";
  private replies = [];
  private server = createServer((request, response) => this.answer(request, response));

  async start() {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.server.address().port}/v1`;
  }

  stop() {
    this.server.close();
    this.server.closeAllConnections();
  }

  /** Queues an answer. A promise among its parts holds back the rest of the stream. */
  says(...parts) {
    this.replies.push({ parts: parts.map((part) => (typeof part === "string" ? { content: part } : part)) });
    return this;
  }

  /** Queues the answers to some small questions. */
  picks(...answers) {
    for (const answer of answers) this.says(JSON.stringify({ answer }));
    return this;
  }

  /** Queues a call. Its arguments may be a function, which is asked for them when their turn comes, and may wait. */
  calls(name, args = {}) {
    const id = `call_${this.requests.length + this.replies.length}`;
    const part = async () => {
      const given = JSON.stringify(typeof args === "function" ? await args() : args);
      return { tool_calls: [{ index: 0, id, type: "function", function: { name, arguments: given } }] };
    };
    this.replies.push({ parts: [part], reason: "tool_calls" });
    return this;
  }

  private async answer(request, response) {
    if (request.url === "/v1/models") return response.end('{"data":[{"id":"scripted"},{"id":"larger"}]}');
    if (request.method !== "POST") return response.writeHead(404).end();
    this.requests.push(await json(request));
    if (this.key && request.headers.authorization !== `Bearer ${this.key}`) {
      response.writeHead(401, { "Content-Type": "application/json" }).end('{"error":{"message":"Incorrect API key"}}');
      return;
    }
    const { parts, reason = "stop" } = this.replies.shift() ?? { parts: [{ content: "The script has ended." }] };
    const send = (choice) => response.write(`data: ${JSON.stringify({ choices: [choice] })}\n\n`);
    response.writeHead(200, { "Content-Type": "text/event-stream" });
    for (const part of parts) {
      if (part instanceof Promise) await part;
      else send({ delta: typeof part === "function" ? await part() : part });
    }
    send({ delta: {}, finish_reason: reason });
    response.end("data: [DONE]\n\n");
  }
}

/** A promise, and the function that fulfils it. */
export function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { opened, open };
}
