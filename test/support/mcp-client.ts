import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { CODEXY } from './lab.ts';

/** The official client on `codexy mcp-server`. It has listed the tools, so it checks each result against its schema. */
export async function connectMcp(lab, _meta?) {
  const client = new Client({ name: 'test', version: '0' });
  const faults = [];
  client.onerror = (error) => faults.push(error.message);
  const server = { command: process.execPath, args: [CODEXY, 'mcp-server'], env: lab.env, cwd: lab.project };
  await client.connect(new StdioClientTransport(server));
  lab.onClose(() => client.close());
  const { tools } = await client.listTools();
  const called = new Set();
  const call = (name, input, options) => {
    called.add(name);
    return client.callTool({ name, arguments: input, _meta }, undefined, options);
  };
  return { tools, call, called, faults };
}
