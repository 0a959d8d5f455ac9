// Belay's plugin: it saves a recovery point on either side of each tool call that can change
// files, and brings in the user's review comments. `belay setup opencode --remove` deletes this file.
import { spawn } from "node:child_process";
import { homedir } from "node:os";

const [program, ...words] = ["COMMAND"];
const tools = new Set(["bash", "edit", "multiedit", "write", "patch", "apply_patch"]);

export const Belay = async ({ directory, client }) => {
  // Whatever happens to the hook, the agent goes on. The project's folder may have gone.
  const tell = (event) =>
    new Promise((done) => {
      const hook = spawn(program, words, { cwd: homedir(), stdio: ["pipe", "pipe", "ignore"], timeout: 10_000 });
      let output = "";
      hook.stdout.setEncoding("utf8").on("data", (text) => (output += text));
      hook.on("error", () => done("")).on("close", () => done(output));
      hook.stdin.on("error", () => {}).end(JSON.stringify({ cwd: directory, ...event }));
    })
      .then(JSON.parse)
      .catch(() => ({}));

  // Comments are for the session that the user talks to. `opencode run` ends with its turn.
  const subagents = new Set();
  const outlastsTurn = !process.argv.includes("run");

  const inputs = new Map();
  // A call that waits for permission really begins with the user's reply.
  const askedAbout = new Map();
  const allowedAt = new Map();
  const tellOfCall = (name, { tool, sessionID, callID }, listens) =>
    tell({
      listens,
      hook_event_name: name,
      session_id: sessionID,
      tool_name: tool,
      tool_use_id: callID,
      tool_input: inputs.get(callID),
      duration_ms: allowedAt.has(callID) ? Date.now() - allowedAt.get(callID) : undefined,
    });

  return {
    "chat.message": async ({ sessionID }, { parts }) => {
      const texts = parts.filter((part) => part.type === "text" && !part.synthetic).map((part) => part.text);
      await tell({ hook_event_name: "chat.message", session_id: sessionID, prompt: texts.join("\n") });
    },
    "tool.execute.before": async (call, { args }) => {
      if (!tools.has(call.tool)) return;
      inputs.set(call.callID, args);
      await tellOfCall("tool.execute.before", call);
    },
    "tool.execute.after": async (call, result) => {
      const listens = typeof result?.output === "string" && !subagents.has(call.sessionID);
      if (!inputs.has(call.callID) && !listens) return;
      const { hookSpecificOutput } = await tellOfCall("tool.execute.after", call, listens);
      if (hookSpecificOutput) result.output += `\n\n${hookSpecificOutput.additionalContext}`;
      inputs.delete(call.callID);
      allowedAt.delete(call.callID);
    },
    event: async ({ event: { type, properties } }) => {
      if (type === "session.created" && properties.info?.parentID) subagents.add(properties.info.id);
      if (type === "permission.asked") {
        askedAbout.set(properties.id, properties.tool?.callID);
        await tell({ hook_event_name: "PermissionRequest", session_id: properties.sessionID });
      }
      if (type === "permission.replied") {
        allowedAt.set(askedAbout.get(properties.requestID), Date.now());
        askedAbout.delete(properties.requestID);
      }
      if (type !== "session.idle") return;
      const id = properties.sessionID;
      const { reason } = await tell({ hook_event_name: type, session_id: id, listens: outlastsTurn && !subagents.has(id) });
      if (reason) await client.session.promptAsync({ path: { id }, body: { parts: [{ type: "text", text: reason }] } });
    },
  };
};
