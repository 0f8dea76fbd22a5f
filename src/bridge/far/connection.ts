// The calls and feeds of one line to a `serve`.
import { CodexyError, codeOf, messageOf } from '../../base/errors.ts';
import { fieldsOf, parseFields } from '../../base/fields.ts';
import type { Caller } from '../operations/operation.ts';
import { applyChange } from './changes.ts';
import type { Line } from './dial.ts';
import { type Ask, BEAT_MS, type ClientFrame, type Greeting, type HostFrame } from './frames.ts';

const SILENT_BEATS = 3;

interface Waiting extends Caller {
  resolve(output: unknown): void;
  reject(error: unknown): void;
}

export class Connection {
  readonly greeting: Greeting;
  readonly #line: Line;
  readonly #name: string;
  readonly #lost: (error: CodexyError) => void;
  readonly #waiting = new Map<number, Waiting>();
  readonly #feeds = new Map<number, { state: unknown; tell(state: unknown): void }>();
  readonly #heart = setInterval(() => this.#beat(), BEAT_MS).unref();
  #pulse = { count: 0, quietBeats: 0 };
  /** A slow reader of a streamed text holds the input up, which is not the host's silence. */
  #isHeldUp = false;
  #lastId = 0;
  #ended: CodexyError | undefined;

  constructor(name: string, line: Line, lost: (error: CodexyError) => void) {
    this.greeting = line.greeting;
    this.#name = name;
    this.#line = line;
    this.#lost = lost;
    this.#read().then(
      () => this.#end(line.lastWords()),
      (error) => this.#end(codeOf(error) ? line.lastWords() : messageOf(error)),
    );
  }

  call(ask: Pick<Ask, 'row' | 'input' | 'on'>, caller: Caller): Promise<unknown> {
    const { signal, progress, write, mcp, pageChars, threadId } = caller;
    const id = ++this.#lastId;
    const stop = () => this.send({ stop: id });
    const answer = this.#ask(
      { ...ask, id, mcp, pageChars, threadId, hears: progress && true, streams: write && true },
      caller,
    );
    if (signal?.aborted) stop();
    signal?.addEventListener('abort', stop);
    return answer.finally(() => signal?.removeEventListener('abort', stop));
  }

  /** `tell` has heard the first state when this gives the feed's id. */
  async watch(ask: Pick<Ask, 'row' | 'input' | 'on'>, tell: (state: unknown) => void): Promise<number> {
    const id = ++this.#lastId;
    this.#feeds.set(id, { state: fieldsOf(ask.input).seen, tell });
    await this.#ask({ ...ask, id, isFeed: true }, {}).catch((error) => {
      this.#feeds.delete(id);
      throw error;
    });
    return id;
  }

  unwatch(id: number): void {
    if (this.#feeds.delete(id)) this.send({ stop: id });
  }

  send(frame: ClientFrame): void {
    if (!this.#ended) this.#line.send(`${JSON.stringify(frame)}\n`);
  }

  close(): void {
    this.#end('it was closed');
  }

  #ask(ask: Ask, caller: Caller): Promise<unknown> {
    if (this.#ended) return Promise.reject(this.#ended);
    return new Promise((resolve, reject) => {
      this.#waiting.set(ask.id, { ...caller, resolve, reject });
      this.send(ask);
    });
  }

  async #read(): Promise<void> {
    for await (const line of this.#line.lines) {
      const frame: HostFrame | undefined = parseFields(line);
      if (this.#ended) return;
      if (!frame) throw new Error('it sent something that is not a frame');
      const { id = 0, change, progress, write, failure, done, output } = frame;
      const [feed, waiting] = [this.#feeds.get(id), this.#waiting.get(id)];
      if (feed && change !== undefined) {
        feed.state = applyChange(feed.state, change);
        if (feed.state === undefined) throw new Error('it left a feed with no state');
        feed.tell(feed.state);
      }
      if (typeof progress === 'string') waiting?.progress?.(progress);
      if (typeof write === 'string') {
        this.#isHeldUp = true;
        await waiting?.write?.(write);
        this.#isHeldUp = false;
      }
      if (done && feed && feed.state === undefined) throw new Error('it opened a feed with no state');
      if (failure) waiting?.reject(errorOf(failure));
      else if (done) waiting?.resolve(output);
      if (failure || done) this.#waiting.delete(id);
    }
  }

  #beat(): void {
    const { count } = this.#line.heard;
    const isQuiet = count === this.#pulse.count && !this.#isHeldUp;
    this.#pulse = { count, quietBeats: isQuiet ? this.#pulse.quietBeats + 1 : 0 };
    if (this.#pulse.quietBeats >= SILENT_BEATS) this.#end('it fell silent');
    this.send({ ping: true });
  }

  #end(why: string): void {
    if (this.#ended) return;
    const problem = `The link to ${this.#name} broke${why && `: ${why.replace(/\.$/, '')}`}.`;
    this.#ended = new CodexyError('host_lost', problem, 'Its tasks go on.');
    clearInterval(this.#heart);
    this.#line.close();
    this.#lost(this.#ended);
    const unanswered = new CodexyError('host_lost', problem, 'That may have been done, so look before you try again.');
    for (const { reject } of this.#waiting.values()) reject(unanswered);
    this.#waiting.clear();
  }
}

function errorOf({ code, message, problem = message }: NonNullable<HostFrame['failure']>): CodexyError {
  return Object.assign(new CodexyError(`${code}`, `${problem}`, ''), { message: `${message}` });
}
