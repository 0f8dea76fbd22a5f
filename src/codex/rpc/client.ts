import manifest from '../../../package.json' with { type: 'json' };
import { CodexyError } from '../../base/errors.ts';
import { parseFields } from '../../base/fields.ts';
import type { Calls, Notifications, RequestId, Requests } from './protocol.ts';

export type Notification = {
  [Method in keyof Notifications]: { method: Method; params: Notifications[Method]; emittedAtMs?: number };
}[keyof Notifications];

export type ServerRequest = {
  [Method in keyof Requests]: { id: RequestId; method: Method; params: Requests[Method] };
}[keyof Requests];

/** The clock counts beats and not time, so a suspend of this process is not taken for the server's silence. */
const BEAT_MS = 5000;
const SILENT_BEATS = 2;
/** A resume of a very long thread, or a first start that indexes a home, takes minutes. */
const DEADLINE_BEATS = 60;

export const silentServer = (gave = `no answer in ${(SILENT_BEATS * BEAT_MS) / 1000} seconds`, cause?: unknown) =>
  new CodexyError(
    'server_silent',
    `The Codex server gave ${gave}.`,
    'Try again. If it still does not answer, `codexy server stop --force` ends it.',
    { cause },
  );

export const lostServer = () => new CodexyError('engine_lost', 'The Codex server stopped.', 'Try again to restart it.');

/** Carries whole messages. `listen` is called once, before any is sent. */
export interface Transport {
  /** The server is ours and has only just been started, so its silence means nothing. */
  readonly isOwn?: boolean;
  /** A network lies between, so silence more likely means a dead link, which only a new one mends. */
  readonly isRemote?: boolean;
  listen(onMessage: (text: string) => void, onClose: () => void): void;
  send(text: string): void;
  /** Leaves what comes unread, until it is let go or something is sent. */
  hold?(isHeld: boolean): void;
  close(): void;
}

/** A newer engine also sends methods that these types do not list, so each handler needs a default. */
export interface RpcListener {
  notification?(notification: Notification): void;
  request?(request: ServerRequest): void;
  lost?(error: CodexyError): void;
  /** Hears when the server falls silent, and when it answers again. Without it, silence ends the connection. */
  silent?(error: CodexyError | undefined): void;
  /** Closes the connection, also while the server has not yet answered `initialize`. */
  readonly signal?: AbortSignal;
}

interface Envelope {
  id?: RequestId;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { message?: string };
}

interface Waiting {
  readonly method: string;
  beats: number;
  resolve(reply: never): void;
  reject(error: Error): void;
}

const REFUSED: Partial<Record<keyof Calls, string>> = {
  'thread/start': 'to start a thread',
  'thread/resume': 'to open the thread',
  'thread/fork': 'to fork the thread',
  'thread/revert': 'to go back',
  'thread/archive': 'to archive the thread',
  'thread/unarchive': 'to restore the thread',
  'thread/delete': 'to delete the thread',
  'thread/name/set': 'the name',
  'thread/settings/update': 'that setting',
  'thread/queue/add': 'to queue the message',
  'thread/shellCommand': 'to run the command',
  'thread/compact/start': 'to compact the thread',
  'thread/goal/set': 'the goal',
  'thread/goal/get': 'to show the goal',
  'turn/start': 'the message',
  'turn/steer': 'the message',
  'turn/interrupt': 'to interrupt the turn',
  'review/start': 'to start the review',
  'account/read': 'to say who is signed in',
  'account/login/start': 'the sign-in',
};

/** The engine's refusal of one call. Nearly all share one code, so only `reason` tells them apart. */
export class Refusal extends CodexyError {
  readonly reason: string;

  constructor(method: string, reason: string) {
    super('engine_refused', `Codex refused ${REFUSED[method as keyof Calls] ?? method}:`, reason);
    this.reason = reason;
  }
}

export const isRefusal = (error: unknown, reason: RegExp) => error instanceof Refusal && reason.test(error.reason);

/** Codex's JSON-RPC, which has no `jsonrpc` field. */
export class RpcClient {
  engineVersion: string | undefined;
  readonly #transport: Transport;
  readonly #listener: RpcListener;
  readonly #waiting = new Map<RequestId, Waiting>();
  readonly #heart = setInterval(() => this.#beat(), BEAT_MS).unref();
  #quietBeats = 0;
  #nextId = 0;
  #ended: CodexyError | undefined;

  static async open(transport: Transport, listener: RpcListener = {}): Promise<RpcClient> {
    const client = new RpcClient(transport, listener);
    const { userAgent } = await client.call('initialize', {
      clientInfo: { name: manifest.name, title: 'Codex Y', version: manifest.version },
      capabilities: { experimentalApi: true, requestAttestation: false },
    });
    client.engineVersion = /^[^/]*\/(\d+\.\d+\.\d+\S*)/.exec(userAgent)?.[1];
    client.#send({ method: 'initialized' });
    return client;
  }

  private constructor(transport: Transport, listener: RpcListener) {
    this.#transport = transport;
    this.#listener = listener;
    transport.listen(
      (text) => this.#receive(text),
      () => this.#end(lostServer(), true),
    );
    if (listener.signal?.aborted) this.close();
    else listener.signal?.addEventListener('abort', () => this.close());
  }

  call<Method extends keyof Calls>(method: Method, params: Calls[Method]['params']): Promise<Calls[Method]['reply']> {
    if (this.#ended) return Promise.reject(this.#ended);
    return new Promise((resolve, reject) => {
      const id = this.#nextId++;
      this.#waiting.set(id, { method, beats: 0, resolve, reject });
      this.#send({ id, method, params });
    });
  }

  respond(id: RequestId, result: unknown): void {
    this.#send({ id, result });
  }

  refuse(id: RequestId, message: string): void {
    this.#send({ id, error: { code: -32601, message } });
  }

  hold(isHeld: boolean): void {
    this.#transport.hold?.(isHeld);
  }

  close(): void {
    this.#end(new CodexyError('closed', 'The connection to Codex was closed.', 'Open it again.'), false);
    this.#transport.close();
  }

  #send(message: object): void {
    if (!this.#ended) this.#transport.send(JSON.stringify(message));
  }

  /** A slow call says nothing of the server, so a quick one is made beside it. */
  #beat(): void {
    const beats = this.#quietBeats++;
    if (beats >= SILENT_BEATS && !this.#transport.isOwn) {
      const { isRemote } = this.#transport;
      if (this.#listener.silent && !isRemote) {
        if (beats === SILENT_BEATS) this.#listener.silent(silentServer());
        return;
      }
      this.#end(isRemote ? lostServer() : silentServer(), true);
      this.#transport.close();
    }
    if (beats === 0) this.#send({ id: 'beat', method: 'thread/loaded/list', params: { limit: 1 } });
    for (const [id, call] of this.#waiting) {
      if (++call.beats < DEADLINE_BEATS) continue;
      this.#waiting.delete(id);
      const problem = `Codex did not answer ${call.method} in five minutes, and may still carry it out.`;
      call.reject(new CodexyError('engine_timeout', problem, 'Look at the thread before you try again.'));
    }
  }

  #receive(text: string): void {
    if (this.#ended) return;
    const wasSilent = this.#quietBeats > SILENT_BEATS;
    this.#quietBeats = 0;
    if (wasSilent) this.#listener.silent?.(undefined);
    const message = envelopeOf(text);
    if (message.id === undefined) this.#listener.notification?.(message as Notification);
    else if (message.method) this.#listener.request?.(message as ServerRequest);
    else this.#settle(message.id, message);
  }

  #settle(id: RequestId, { result, error }: Envelope): void {
    const call = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (error) call?.reject(new Refusal(call.method, error.message ?? 'no reason was given'));
    else call?.resolve(result as never);
  }

  #end(error: CodexyError, unexpected: boolean): void {
    if (this.#ended) return;
    this.#ended = error;
    clearInterval(this.#heart);
    for (const call of this.#waiting.values()) call.reject(error);
    this.#waiting.clear();
    if (unexpected) this.#listener.lost?.(error);
  }
}

/** A frame that cannot be read becomes a warning, and the connection goes on. */
function envelopeOf(text: string): Envelope {
  const frame: Envelope = parseFields(text) ?? {};
  if (frame.method ? frame.params && typeof frame.params === 'object' : frame.id !== undefined) return frame;
  return { method: 'warning', params: { message: 'Codex sent a message that cannot be read, so it was skipped.' } };
}

export async function allPages<Entry>(
  read: (cursor?: string) => Promise<{ data: Entry[]; nextCursor: string | null }>,
): Promise<Entry[]> {
  const entries: Entry[] = [];
  let cursor: string | undefined;
  do {
    const page = await read(cursor);
    entries.push(...page.data);
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  return entries;
}

/** What a call about an open thread needs. */
export interface ThreadLink {
  readonly client: RpcClient;
  readonly threadId: string;
}

/** Keeps track of something beside a thread's turns, from one connection to the next. */
export interface Tracker {
  /** The thread is open and its history has been told. It must not make anyone wait. */
  attached(link: ThreadLink): void;
  notified(notification: Notification): void;
  detached(): void;
}
