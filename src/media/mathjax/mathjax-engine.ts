import { type ChildProcess, fork } from 'node:child_process';
import { messageOf } from '../../base/errors.ts';
import { type Env, packageFile } from '../../base/paths.ts';
import type { CellStyle } from '../../terminal/drawing.ts';
import type { Engine, Image, Refusal, Request } from '../engine.ts';

export interface Caps {
  /** For one formula. */
  readonly wallMs: number;
  readonly heapMegabytes: number;
}

/** What the worker is sent. It replies with an image or a refusal. */
export interface Job {
  readonly request: Request;
  readonly cell: CellStyle;
  readonly wallMs: number;
}

const CAPS: Caps = { wallMs: 5000, heapMegabytes: 256 };
const START_MS = 30_000;
/** A waiting worker holds about a hundred megabytes, which a window that is left open should give back. */
const IDLE_MS = 10 * 60_000;
/** MathJax keeps a little of every parser it has made, so a worker is replaced before that fills its heap. */
const JOBS_PER_WORKER = 4000;
const STOPPED = 'Typesetting has stopped.';

/**
 * Typesets with MathJax in a worker, a formula at a time, so that a failure names its cause. The worker is a process:
 * a thread could not be stopped inside the rasteriser, and would share our crashes and our standard error.
 */
export class MathJaxEngine implements Engine {
  readonly name = 'mathjax';
  readonly batch = 32;
  readonly #cell: CellStyle;
  readonly #env: Env;
  readonly #caps: Caps;
  #worker?: ChildProcess;
  #jobs = 0;
  #retirement?: NodeJS.Timeout;
  #closed = false;

  constructor({ cell, env, caps = CAPS }: { cell: CellStyle; env: Env; caps?: Caps }) {
    this.#cell = cell;
    this.#env = env;
    this.#caps = caps;
  }

  async typeset(requests: readonly Request[]): Promise<(Image | Refusal)[]> {
    clearTimeout(this.#retirement);
    const answers: (Image | Refusal)[] = [];
    try {
      for (const request of requests) answers.push(await this.#ask(await this.#ready(), request));
    } catch (error) {
      await this.#stop();
      while (answers.length < requests.length) answers.push({ reason: messageOf(error) });
    }
    this.#retirement = setTimeout(() => this.#stop(), IDLE_MS).unref();
    return answers;
  }

  close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#retirement);
    return this.#stop();
  }

  async #ready(): Promise<ChildProcess> {
    if (this.#jobs >= JOBS_PER_WORKER) await this.#stop();
    if (this.#closed) throw new Error(STOPPED);
    if (this.#worker?.connected) return this.#worker;
    const worker = fork(packageFile('dist', 'mathjax', 'worker.js'), {
      execArgv: [`--max-old-space-size=${this.#caps.heapMegabytes}`],
      env: { ...this.#env, NODE_OPTIONS: undefined },
      cwd: '/',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      serialization: 'advanced',
    });
    this.#worker = worker;
    this.#jobs = 0;
    // Only the clock of a reply keeps Node alive. The worker ends when its channel closes.
    worker.on('error', () => {}).unref();
    worker.channel?.unref();
    if (typeof (await reply(worker, START_MS)) === 'object') return worker;
    throw new Error(this.#closed ? STOPPED : 'MathJax did not start. Install codexy again.');
  }

  async #ask(worker: ChildProcess, request: Request): Promise<Image | Refusal> {
    const { wallMs } = this.#caps;
    this.#jobs++;
    worker.send({ request, cell: this.#cell, wallMs } satisfies Job);
    const answer = await reply<Image | Refusal>(worker, wallMs);
    if (typeof answer === 'object') return 'reason' in answer ? answer : withOwnBytes(answer);
    await this.#stop();
    if (this.#closed) return { reason: STOPPED };
    return { reason: answer === 'late' ? 'MathJax took too long.' : 'MathJax ran out of memory or was stopped.' };
  }

  async #stop(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    if (worker?.kill('SIGKILL')) await reply(worker, START_MS);
  }
}

/** The worker's next message, or why there is none. */
function reply<Message extends object>(worker: ChildProcess, ms: number): Promise<Message | 'late' | 'ended'> {
  return new Promise((resolve) => {
    const settle = (answer: Message | 'late' | 'ended') => {
      clearTimeout(clock);
      worker.off('message', settle).off('exit', ended).off('error', ended);
      resolve(answer);
    };
    const ended = () => settle('ended');
    // If it is this process that was held up, the reply is already waiting, and is read first.
    const clock = setTimeout(() => setImmediate(settle, 'late'), ms);
    if (!worker.killed) worker.on('message', settle);
    worker.on('exit', ended).on('error', ended);
  });
}

/** A message's buffers are views of the channel's, which the cache would keep alive. */
function withOwnBytes(image: Image): Image {
  const stripes = image.stripes.map(({ columns, png }) => ({ columns, png: Buffer.alloc(png.length, png) }));
  return { ...image, stripes };
}
