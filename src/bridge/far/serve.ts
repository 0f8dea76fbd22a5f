// Offers a host on two streams.
import { once } from 'node:events';
import type { Readable as Input, Writable } from 'node:stream';
import manifest from '../../../package.json' with { type: 'json' };
import { attempt, CodexyError, failureOf } from '../../base/errors.ts';
import { fieldsOf, parseFields } from '../../base/fields.ts';
import { resolvePath, userHome } from '../../base/paths.ts';
import { poll } from '../../base/poll.ts';
import type { Installation } from '../../codex/installation.ts';
import { openHost } from '../dispatch.ts';
import type { AnyFeed, AnyHost } from '../host.ts';
import { isRunning, markOf, type ProcessMark } from '../runs/run-process.ts';
import { type Row, TABLE } from '../table.ts';
import { changeOf } from './changes.ts';
import { type Ask, BEAT_MS, type ClientFrame, GREETING, type HostFrame, linesOf, PROTOCOL } from './frames.ts';

/** The changes of this time make one frame, so that a streamed word does not cost ten times its size. */
const BATCH_MS = 60;
const SILENT_BEATS = 12;
/** How long work that has begun, such as a landing, may go on once the client has gone. */
export const PARTING_MS = 10_000;

const ROWS = new Map(Object.entries(TABLE as Record<string, Row>).filter(([, row]) => !row.notFar));

/** Resolves once the input has ended or fallen silent, and the calls in flight have too. */
export async function serve(installation: Installation, input: Input, output: Writable): Promise<void> {
  const { env, settings } = installation;
  const server = new Server(openHost(installation) as unknown as AnyHost, output);
  const place = { home: userHome(env), folder: resolvePath(settings.defaultCwd || '.', env) };
  const greeting = { protocol: PROTOCOL, version: manifest.version, rows: [...ROWS.keys()], ...place };
  output.write(`\n${GREETING}${JSON.stringify({ ...greeting, process: markOf(process.pid) })}\n`);
  let quietBeats = 0;
  const heart = setInterval(() => ++quietBeats > SILENT_BEATS && input.destroy(), BEAT_MS);
  const heard = () => {
    quietBeats = 0;
  };
  try {
    for await (const line of linesOf(input, heard)) {
      const frame = parseFields(line) as ClientFrame | undefined;
      if (frame && 'replaces' in frame) await endServe(frame.replaces);
      else if (frame) server.take(frame);
    }
  } catch {
    // The link broke, which is one way for it to end.
  }
  clearInterval(heart);
  await server.close();
}

async function endServe(mark: ProcessMark): Promise<void> {
  if (!attempt(() => mark.pid !== process.pid && isRunning(mark) && process.kill(mark.pid))) return;
  await poll(() => !isRunning(mark), { everyMs: 20, forMs: PARTING_MS + 1000 });
}

class Server {
  readonly #host: AnyHost;
  readonly #output: Writable;
  readonly #stops = new Map<number, AbortController>();
  readonly #feeds = new Map<number, { feed: AnyFeed; sent: unknown }>();
  readonly #working = new Set<Promise<void>>();
  #resting: NodeJS.Timeout | undefined;
  #isDue = false;

  constructor(host: AnyHost, output: Writable) {
    this.#host = host;
    this.#output = output;
  }

  take(frame: Exclude<ClientFrame, { replaces: unknown }>): void {
    if ('ping' in frame) this.#send({});
    else if ('stop' in frame) this.#stops.get(frame.stop)?.abort();
    else {
      const work = this.#answer(frame).finally(() => this.#working.delete(work));
      this.#working.add(work);
    }
  }

  async close(): Promise<void> {
    for (const stop of this.#stops.values()) stop.abort();
    await Promise.all(this.#working);
    clearTimeout(this.#resting);
  }

  async #answer(ask: Ask): Promise<void> {
    const { id } = ask;
    const stop = new AbortController();
    this.#stops.set(id, stop);
    const frame = await this.#run(ask, stop.signal).then(
      (output) => ({ done: true as const, output }),
      (error) => ({
        failure: { ...failureOf(error), problem: error instanceof CodexyError ? error.problem : undefined },
      }),
    );
    if (!this.#feeds.has(id)) this.#stops.delete(id);
    // What a call changed in its feed is there when it settles.
    this.#flush();
    this.#send({ id, ...frame });
  }

  async #run({ id, row, input, on, isFeed, hears, streams, mcp, pageChars, threadId }: Ask, signal: AbortSignal) {
    const host = on === undefined ? this.#host : this.#feeds.get(on)?.feed;
    const traits = ROWS.get(row);
    if (!host || !traits || Boolean(traits.isFeed) !== Boolean(isFeed) || (traits.on && on === undefined))
      throw new CodexyError(
        'bad_frame',
        `This host cannot take ${row} in that way.`,
        'Run one codexy on both machines.',
      );
    if (!isFeed) {
      const progress = hears ? (line: string) => this.#send({ id, progress: line }) : undefined;
      const write = (text: string) => this.#send({ id, write: text }) || once(this.#output, 'drain', { signal });
      return host.call(row, input, { signal, progress, write: streams ? write : undefined, mcp, pageChars, threadId });
    }
    const feed = await host.watch(row, input);
    const unsubscribe = feed.subscribe(() => this.#flushSoon());
    const close = () => {
      unsubscribe();
      this.#feeds.delete(id);
      this.#stops.delete(id);
      feed.close();
    };
    this.#feeds.set(id, { feed, sent: fieldsOf(input).seen });
    if (signal.aborted) close();
    else signal.addEventListener('abort', close);
    return undefined;
  }

  /** A change after a pause goes at once. Those that follow it are merged, for as long as the link is busy. */
  #flushSoon(): void {
    this.#isDue = true;
    const tick = () => {
      const wasDue = this.#isDue;
      if (!this.#output.writableNeedDrain) this.#flush();
      this.#resting = wasDue ? setTimeout(tick, BATCH_MS) : undefined;
    };
    this.#resting ??= setTimeout(tick);
  }

  #flush(): void {
    this.#isDue = false;
    for (const [id, open] of this.#feeds) {
      const state = open.feed.get();
      const change = changeOf(open.sent, state);
      open.sent = state;
      if (change !== undefined) this.#send({ id, change });
    }
  }

  #send(frame: HostFrame): boolean {
    return this.#output.write(`${JSON.stringify(frame)}\n`);
  }
}
