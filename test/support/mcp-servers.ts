import { fileURLToPath } from 'node:url';

/** The entry of `mcp_servers` for a small MCP server that the engine can call. */
export const ECHO_MCP = {
  command: process.execPath,
  args: [fileURLToPath(new URL('echo-mcp-server.js', import.meta.url))],
};
