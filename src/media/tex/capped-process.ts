import type { Socket } from 'node:net';
import { setPriority } from 'node:os';
import { dirname } from 'node:path';
import { execa } from 'execa';

export interface Caps {
  readonly cpuSeconds: number;
  readonly wallMs: number;
  readonly fileBytes: number;
}

const MAX_OUTPUT = 1 << 20;
const NICENESS = 10;
const SIGNAL_REASONS: Record<string, string> = {
  SIGXCPU: 'ran out of CPU time',
  SIGKILL: 'was killed',
  SIGXFSZ: 'wrote too much',
};

/**
 * A child at low priority, in a bare environment and under caps. It waits for input without keeping Node alive,
 * and its wall clock runs from `begin`. It sees its input end when this process dies, however that happens.
 */
export class CappedProcess {
  /** Both streams, so far. */
  output = '';
  /** Why it was killed, as the end of a sentence about it. */
  killedFor?: string;
  ended = false;
  /** Whether it succeeded. It never rejects. */
  readonly exit: Promise<boolean>;
  readonly #child;
  readonly #caps: Caps;
  #onChange = () => {};
  #clock?: NodeJS.Timeout;

  constructor(program: string, args: readonly string[], folder: string, caps: Caps, env: Record<string, string> = {}) {
    this.#caps = caps;
    // The hard limit sends SIGKILL, which could be anyone's. The soft one comes first, with a signal of its own.
    const cpu = `ulimit -t ${caps.cpuSeconds + 1}; ulimit -S -t ${caps.cpuSeconds}`;
    const limits = `ulimit -c 0; ${cpu}; ulimit -f ${Math.ceil(caps.fileBytes / 512)}`;
    this.#child = execa('/bin/sh', ['-c', `${limits}; exec "$@" 2>&1`, 'sh', program, ...args], {
      cwd: folder,
      env: { PATH: `${dirname(program)}:/usr/bin:/bin`, HOME: folder, ...env },
      extendEnv: false,
      stderr: 'ignore',
      buffer: false,
      reject: false,
      // Its cleanup would install signal handlers, and the end of input does the same job.
      cleanup: false,
    });
    this.#child.stdout.on('data', (chunk: Buffer) => {
      if (this.output.length > MAX_OUTPUT) this.kill('wrote too much');
      else this.output += chunk.toString('latin1');
      this.#onChange();
    });
    this.exit = this.#child.then(({ failed, signal }) => {
      clearTimeout(this.#clock);
      if (signal) this.killedFor ??= SIGNAL_REASONS[signal] ?? `was ended by ${signal}`;
      this.ended = true;
      this.#onChange();
      return !failed;
    });
    try {
      if (this.#child.pid) setPriority(this.#child.pid, NICENESS);
    } catch {
      // It has ended already, or this process is itself nicer than that.
    }
    this.#hold('unref');
  }

  begin(): void {
    if (this.ended) return;
    this.#hold('ref');
    this.#clock ??= setTimeout(() => this.kill('took too long'), this.#caps.wallMs);
  }

  write(input: string): void {
    if (!this.ended) this.#child.stdin.write(input);
  }

  /** Sends the last input and waits for the exit. */
  finish(input: string | Buffer = ''): Promise<boolean> {
    this.begin();
    if (!this.ended) this.#child.stdin.end(input);
    return this.exit;
  }

  /** Waits until the output passes a test, or the process ends. */
  until(test: (output: string) => boolean): Promise<void> {
    return new Promise((resolve) => {
      this.#onChange = () => {
        if (this.ended || test(this.output)) resolve();
      };
      this.#onChange();
    });
  }

  kill(reason = 'was stopped'): Promise<boolean> {
    if (!this.ended) {
      this.killedFor ??= reason;
      this.#hold('ref');
      this.#child.kill('SIGKILL');
      // A wrapper script's own child could hold the pipes open.
      this.#child.stdin.destroy();
      this.#child.stdout.destroy();
    }
    return this.exit;
  }

  #hold(how: 'ref' | 'unref'): void {
    for (const handle of [this.#child, this.#child.stdin, this.#child.stdout]) (handle as Partial<Socket>)[how]?.();
  }
}
