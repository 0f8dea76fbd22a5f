import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

/** One request of the engine to its model. */
export interface ModelRequest {
  /** The latest thing that the user said. */
  readonly prompt: string;
  /** What the tools have answered since then, so its length says how far the turn has come. */
  readonly toolOutputs: readonly string[];
  readonly body: { readonly model: string; readonly input: readonly InputItem[] };
  /** The header, which says whose credentials the engine used. */
  readonly authorization?: string;
}

interface InputItem {
  readonly type?: string;
  readonly role?: string;
  readonly content?: readonly { readonly text?: string }[];
  readonly output?: unknown;
}

export type Script = (request: ModelRequest, reply: ModelReply) => void | Promise<void>;

interface Pace {
  /** Characters in each delta. */
  readonly chunk?: number;
  readonly gapMs?: number;
}

let lastId = 0;
const newId = (prefix: string) => `${prefix}_${Date.now().toString(36)}${++lastId}`;

/** The model's side of one response, in the Responses API's events. */
export class ModelReply {
  readonly #response: ServerResponse;
  readonly #id = newId('resp');

  constructor(response: ServerResponse) {
    this.#response = response;
  }

  /** The text may be given in parts, which lets a script wait between them. */
  async say(text: string | AsyncIterable<string>, pace: Pace = {}): Promise<void> {
    const item = { type: 'message', role: 'assistant', id: newId('msg'), content: [] };
    this.#send('response.output_item.added', { item });
    let whole = '';
    for await (const part of typeof text === 'string' ? [text] : text) {
      whole += part;
      await this.#stream('response.output_text.delta', { item_id: item.id }, part, pace);
    }
    this.item({ ...item, content: [{ type: 'output_text', text: whole }] });
  }

  async think(text: string, pace: Pace = {}): Promise<void> {
    const item = { type: 'reasoning', id: newId('rs'), summary: [] };
    const place = { item_id: item.id, summary_index: 0 };
    this.#send('response.output_item.added', { item });
    this.#send('response.reasoning_summary_part.added', place);
    await this.#stream('response.reasoning_summary_text.delta', place, text, pace);
    this.item({ ...item, summary: [{ type: 'summary_text', text }] });
  }

  call(name: string, args: object, namespace?: string): void {
    this.item({ type: 'function_call', call_id: newId('call'), name, namespace, arguments: JSON.stringify(args) });
  }

  /** Calls a tool that takes free text: `apply_patch`, or `exec` in code mode. */
  callCustom(name: string, input: string): void {
    this.item({ type: 'custom_tool_call', call_id: newId('call'), name, input });
  }

  item(item: object): void {
    this.#send('response.output_item.done', { item });
  }

  /** Answers with an HTTP error. It must be the first thing that a script does. */
  fail(status: number, message: string): void {
    this.#response
      .writeHead(status, { 'content-type': 'application/json' })
      .end(JSON.stringify({ error: { message } }));
  }

  /** Refuses as ChatGPT does when a plan's limit is used up. `resetsAt` is in epoch seconds. */
  hitLimit(resetsAt?: number): void {
    const window = { 'x-codex-primary-used-percent': 100, 'x-codex-primary-window-minutes': 300 };
    const limit = resetsAt && { ...window, 'x-codex-primary-reset-at': resetsAt };
    this.#response
      .writeHead(429, { 'content-type': 'application/json', ...limit })
      .end(JSON.stringify({ error: { type: 'usage_limit_reached', resets_at: resetsAt } }));
  }

  /** Ends the stream without completing the response. */
  drop(): void {
    this.begin();
    this.#response.end();
  }

  begin(): void {
    if (this.#response.headersSent) return;
    this.#response.writeHead(200, { 'content-type': 'text/event-stream' });
    this.#send('response.created', { response: { id: this.#id } });
  }

  complete(inputTokens: number): void {
    const usage = { input_tokens: inputTokens, output_tokens: 30, total_tokens: inputTokens + 30 };
    this.#send('response.completed', { response: { id: this.#id, usage } });
    this.#response.end();
  }

  async #stream(type: string, place: object, text: string, { chunk = 12, gapMs = 0 }: Pace): Promise<void> {
    for (const [delta] of text.matchAll(new RegExp(`.{1,${chunk}}`, 'gsu'))) {
      if (this.#response.destroyed) return;
      this.#send(type, { ...place, delta });
      if (gapMs) await sleep(gapMs);
    }
  }

  #send(type: string, fields: object): void {
    if (this.#response.writableEnded) return;
    this.begin();
    this.#response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
  }
}

function readRequest(body: ModelRequest['body']): ModelRequest {
  const textOf = (item: InputItem | undefined) => item?.content?.map((part) => part.text ?? '').join('') ?? '';
  // The engine also speaks in the user's role, always inside a tag.
  const isInjected = (item: InputItem) =>
    /^<(environment_context|turn_aborted|subagent_notification)>/.test(textOf(item));
  const asked = body.input.findLastIndex(
    (item) => (item.role === 'user' || item.type === 'agent_message') && !isInjected(item),
  );
  const outputs = body.input.slice(asked + 1).filter((item) => item.type?.endsWith('_call_output'));
  const toolOutputs = outputs.map(({ output }) => (typeof output === 'string' ? output : JSON.stringify(output)));
  return { prompt: textOf(body.input[asked]), toolOutputs, body };
}

/** Serves a model on loopback whose every answer comes from `script`. */
export async function startScriptedModel(script: Script): Promise<{ url: string; close(): void }> {
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST' || !request.url?.endsWith('/responses')) return void response.writeHead(404).end();
    const body = (await json(request).catch(() => undefined)) as ModelRequest['body'] | undefined;
    if (!body) return void response.writeHead(400).end();
    const reply = new ModelReply(response);
    const answered = script({ ...readRequest(body), authorization: request.headers.authorization }, reply);
    reply.begin();
    await answered;
    reply.complete(Math.round(Number(request.headers['content-length'] ?? 0) / 4));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
