import { type ChildProcess, fork } from 'node:child_process';
import { type Env, packageFile } from '../base/paths.ts';

export interface Caps {
  /** For one job. */
  readonly wallMs: number;
  readonly heapMegabytes: number;
}

interface Options {
  /** What a reason calls it. */
  readonly name: string;
  /** The folder in dist/ that holds its worker.js. */
  readonly folder: string;
  readonly env: Env;
  readonly caps: Caps;
  readonly idleMs?: number;
}

const START_MS = 30_000;
/** A waiting worker holds about a hundred megabytes, which a window that is left open should give back. */
const IDLE_MS = 10 * 60_000;
/** MathJax keeps a little of every parser it has made, so a worker is replaced before that fills its heap. */
const JOBS_PER_WORKER = 4000;
const STOPPED = 'Typesetting has stopped.';

/**
 * Does jobs one at a time, so that a failure names its cause. The worker is a process: a thread could not be
 * stopped inside the rasteriser, and would share our crashes and our standard error. Its side is worker-jobs.ts.
 */
export class WorkerProcess<Job extends object, Answer extends object> {
  readonly #options: Options;
  #worker?: ChildProcess;
  #jobs = 0;
  #retirement?: NodeJS.Timeout;
  #queue: Promise<unknown> = Promise.resolve();
  #closed = false;

  constructor(options: Options) {
    this.#options = options;
  }

  /** Rejects only when there is no worker to ask. */
  ask(job: Job): Promise<Answer | { reason: string }> {
    const answer = this.#queue.then(() => this.#run(job));
    this.#queue = answer.catch(() => this.#stop());
    return answer;
  }

  close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#retirement);
    return this.#stop();
  }

  async #run(job: Job): Promise<Answer | { reason: string }> {
    const { name, caps, idleMs = IDLE_MS } = this.#options;
    clearTimeout(this.#retirement);
    const worker = await this.#ready();
    this.#jobs++;
    worker.send(job);
    const answer = await reply<Answer>(worker, caps.wallMs);
    if (typeof answer === 'object') {
      this.#retirement = setTimeout(() => this.#stop(), idleMs).unref();
      return answer;
    }
    await this.#stop();
    if (this.#closed) return { reason: STOPPED };
    return { reason: answer === 'late' ? `${name} took too long.` : `${name} ran out of memory or was stopped.` };
  }

  async #ready(): Promise<ChildProcess> {
    const { name, folder, env, caps } = this.#options;
    if (this.#jobs >= JOBS_PER_WORKER) await this.#stop();
    if (this.#closed) throw new Error(STOPPED);
    if (this.#worker?.connected) return this.#worker;
    const worker = fork(packageFile('dist', folder, 'worker.js'), {
      execArgv: [`--max-old-space-size=${caps.heapMegabytes}`],
      env: { ...env, NODE_OPTIONS: undefined },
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
    throw new Error(this.#closed ? STOPPED : `${name} did not start. Install codexy again.`);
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
