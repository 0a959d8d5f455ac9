import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

/** An outside agent: the official MCP client, over the bridge's real standard streams. */
export class Agent {
  private client: Client;
  repositoryId = undefined;

  constructor(name = "Test Agent") {
    this.client = new Client({ name, version: "1" });
  }

  connect(server) {
    return this.client.connect(new StdioClientTransport(server));
  }

  close() {
    return this.client.close();
  }

  async begin() {
    this.repositoryId = undefined;
    this.repositoryId = (await this.call("get_active_repository")).repositoryId;
  }

  async call(name, args = {}) {
    const result = await this.client.callTool({ name, arguments: { repositoryId: this.repositoryId, ...args } });
    return result.structuredContent;
  }

  /** Makes a plan, and asks for approval. */
  async ask(request) {
    const { planId } = await this.call("create_operation_plan", request);
    return this.call("apply_operation_plan", { planId });
  }

  outcome({ planId }) {
    return this.call("get_operation_status", { planId, waitSeconds: 50 });
  }
}
