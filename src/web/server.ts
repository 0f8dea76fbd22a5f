// Serves the live page on loopback. A request names threads and records by id, and never a file.

import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { z } from 'zod';
import { CodexyError, messageOf } from '../base/errors.ts';
import type { Readable } from '../base/store.ts';
import type { TrajectoryFeed } from '../bridge/host.ts';
import { FILTER_KINDS } from '../trajectory/filter.ts';
import type { Link } from '../trajectory/link.ts';
import { pageDocument } from './document.ts';
import { FigureDrawer } from './figures.ts';
import { ROOT_THREAD, subagentsOf, updateOf } from './protocol.ts';

export interface TrajectoryServer {
  readonly url: string;
  /** Closes the subagents' sources too. The source that was given stays open. */
  close(): Promise<void>;
}

const UPDATE_GAP_MS = 100;
const MOVES = { earlier: 'loadEarlierRecords', later: 'loadLaterRecords', latest: 'showLatestRecords' } as const;
const count = z.number().int().nonnegative();
const SEARCH = z
  .object({ query: z.string(), kind: z.enum(FILTER_KINDS), failed: z.boolean(), file: z.string(), skip: count })
  .partial();
/** The path is only compared with those of the thread's own files. */
const TARGET = z.object({
  id: z.string(),
  kind: z.string(),
  place: z.object({ path: z.string(), offset: count }).optional(),
});

export async function serveTrajectory(source: TrajectoryFeed): Promise<TrajectoryServer> {
  const { html, policy } = await pageDocument();
  const token = randomBytes(24).toString('base64url');
  const threads = new OpenThreads(source);
  const drawer = new FigureDrawer();
  const headers = {
    'Content-Security-Policy': `${policy}; frame-ancestors 'none'`,
    'Referrer-Policy': 'no-referrer',
    'Cache-Control': 'no-store',
    'X-Content-Type-Options': 'nosniff',
    'Cross-Origin-Resource-Policy': 'same-origin',
  };

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    // Another site can point its own name at loopback, but its requests then carry that name.
    const hosts = ['127.0.0.1', 'localhost'].map((name) => `${name}:${request.socket.localPort}`);
    const [, given = '', route, query] = /^\/([^/]*)\/([^?]*)\??(.*)$/.exec(request.url ?? '') ?? [];
    if (!hosts.includes(request.headers.host ?? '') || !isSame(given, token))
      return send(response, 403, 'text/plain', 'Refused. Open the whole address that codexy printed.');
    const parameters = new URLSearchParams(query);
    const thread = () => threads.get(parameters.get('thread') ?? ROOT_THREAD);
    const input = () => JSON.parse(parameters.get('input') ?? '{}');
    const sendJson = (value: unknown) => send(response, 200, 'application/json', JSON.stringify(value ?? null));
    switch (`${request.method} ${route}`) {
      case 'GET ':
        return send(response, 200, 'text/html', html);
      case 'GET updates':
        return stream(thread(), response, updateOf);
      case 'GET survey':
        return streamPass((await thread()).watch('trajectorySurvey'), response);
      case 'GET search':
        return streamPass((await thread()).watch('trajectorySearch', SEARCH.parse(input())), response);
      case 'POST earlier':
      case 'POST later':
      case 'POST latest':
        return sendJson(await (await thread()).call(MOVES[route as keyof typeof MOVES]));
      case 'POST show':
        return sendJson(await (await thread()).call('showRecord', { link: TARGET.parse(input()) as Link }));
      case 'GET changes':
        return sendJson(await (await thread()).call('readTurnChanges', { sectionId: parameters.get('turn') ?? '' }));
      case 'GET details':
      case 'GET figures': {
        const opened = await thread();
        const wanted = parameters.get('record');
        const isIt = ({ id }: { id: string }) => id === wanted;
        const record = opened
          .get()
          .sections.findLast(({ records }) => records.some(isIt))
          ?.records.find(isIt);
        if (!record) return send(response, 404, 'text/plain', 'The thread has no such record.');
        const details = await opened.call('readRecord', { id: record.id, withRaw: route === 'details' });
        const found = route === 'details' ? details : await drawer.draw(details.whole ?? record, opened);
        return sendJson(found);
      }
      default:
        return send(response, 404, 'text/plain', 'There is no such page.');
    }
  }

  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    answer(request, response).catch((error) => {
      if (response.headersSent) response.destroy();
      else send(response, 500, 'text/plain', messageOf(error));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${token}/`,
    async close() {
      const closed = new Promise((done) => server.close(done));
      server.closeAllConnections();
      await Promise.all([closed, threads.close(), drawer.close()]);
    },
  };
}

function isSame(given: string, token: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(token)];
  return a.length === b.length && timingSafeEqual(a, b);
}

function send(response: ServerResponse, status: number, type: string, body: string): void {
  response.writeHead(status, { 'Content-Type': `${type}; charset=utf-8` }).end(body);
}

/** A pass over the thread lasts as long as the page listens to it. */
async function streamPass<State>(opening: Promise<Readable<State> & { close(): void }>, response: ServerResponse) {
  const pass = await opening;
  if (response.destroyed) return pass.close();
  response.on('close', () => pass.close());
  return stream(opening, response, (state) => state);
}

/** Changes are merged while an update is on its way, so a slow page holds no queue. */
async function stream<State>(
  opening: Promise<Readable<State>>,
  response: ServerResponse,
  messageFor: (now: State, sent: State | undefined) => unknown,
): Promise<void> {
  response.writeHead(200, { 'Content-Type': 'text/event-stream' });
  const event = (value: unknown) => `data: ${JSON.stringify(value)}\n\n`;
  const source = await opening.catch((error) => void response.end(event({ problem: messageOf(error) })));
  if (!source || response.destroyed) return;
  let sent: State | undefined;
  let busy = false;
  const push = () => {
    const now = source.get();
    if (busy || now === sent || response.destroyed) return;
    busy = true;
    response.write(event(messageFor(now, sent)), () => setTimeout(rest, UPDATE_GAP_MS).unref());
    sent = now;
  };
  const rest = () => {
    busy = false;
    push();
  };
  response.on('close', source.subscribe(push));
  push();
}

/** The thread that is served, and those of its subagents. The token opens no other thread. */
class OpenThreads {
  readonly #root: TrajectoryFeed;
  readonly #opening = new Map<string, Promise<TrajectoryFeed>>();
  readonly #subagents: TrajectoryFeed[] = [];

  constructor(root: TrajectoryFeed) {
    this.#root = root;
  }

  async get(thread: string): Promise<TrajectoryFeed> {
    if (thread === ROOT_THREAD) return this.#root;
    const opening = this.#opening.get(thread) ?? this.#open(thread);
    this.#opening.set(thread, opening);
    // A subagent that has only just been spawned may have no rollout yet, so a failure is not kept.
    opening.catch(() => this.#opening.delete(thread));
    return opening;
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.#opening.values());
    await Promise.all(this.#subagents.splice(0).map((source) => source.close()));
  }

  async #open(thread: string): Promise<TrajectoryFeed> {
    const parent = [this.#root, ...this.#subagents].find((source) => subagentsOf(source.get()).includes(thread));
    if (!parent)
      throw new CodexyError('not_a_subagent', 'This thread has no such subagent.', 'Open one from its record.');
    const source = await parent.watch('subagentTrajectory', { threadId: thread });
    this.#subagents.push(source);
    return source;
  }
}
