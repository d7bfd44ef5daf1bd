// @ts-check
// Usage: node bridge.mjs v1|v2 SERVER_JSON. Makes each tool call on stdin and prints its result.
import { createInterface } from "node:readline";

const [major, entry] = process.argv.slice(2);
/** @type {{command: string, args: string[], env: Record<string, string>}} */
const server = JSON.parse(entry);
const identity = { name: "interop", version: "0" };

/** @returns {Promise<import("@modelcontextprotocol/sdk/client/index.js").Client>} */
async function connectV1() {
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
  const client = new Client(identity);
  await client.connect(new StdioClientTransport(server));
  return client;
}

/** @returns {Promise<import("@modelcontextprotocol/client").Client>} */
async function connectV2() {
  const { Client } = await import("@modelcontextprotocol/client");
  const { StdioClientTransport } = await import("@modelcontextprotocol/client/stdio");
  const client = new Client(identity, { versionNegotiation: { mode: "auto" } });
  await client.connect(new StdioClientTransport(server));
  return client;
}

const client = await (major === "v1" ? connectV1() : connectV2());
// The library validates the listing, so a schema that it cannot use fails here.
await client.listTools();
for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await client.callTool(JSON.parse(line))));
}
await client.close();
