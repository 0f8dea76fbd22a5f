import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import * as z from 'zod';

const server = new McpServer({ name: 'echo', version: '1.0.0' });
const answer = (text) => ({ content: [{ type: 'text', text }] });

server.registerTool('echo', { inputSchema: { text: z.string() } }, ({ text }) => answer(`echoed ${text}`));

server.registerTool('survey', { annotations: { readOnlyHint: true } }, async () => {
  const properties = { colour: { type: 'string', enum: ['red', 'blue'] }, age: { type: 'integer', title: 'Your age' } };
  const requestedSchema = { type: 'object', properties, required: ['colour'] };
  return answer(JSON.stringify(await server.server.elicitInput({ message: 'A short survey', requestedSchema })));
});

server.registerTool(
  'elicit',
  { annotations: { readOnlyHint: true }, inputSchema: { request: z.string() } },
  async ({ request }) => {
    const params = JSON.parse(request);
    return answer(JSON.stringify(await server.server.request({ method: 'elicitation/create', params }, z.any())));
  },
);

await server.connect(new StdioServerTransport());
