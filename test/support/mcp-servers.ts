import { fileURLToPath } from 'node:url';

/** The entry of `mcp_servers` for a small MCP server that the engine can call. */
export const ECHO_MCP = {
  // Otherwise a first turn on a busy machine goes ahead without its tools.
  required: true,
  command: process.execPath,
  args: [fileURLToPath(new URL('echo-mcp-server.js', import.meta.url))],
};
