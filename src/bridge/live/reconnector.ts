import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../../base/errors.ts';
import { Store } from '../../base/store.ts';
import type { Installation } from '../../codex/installation.ts';
import { hasControlSocket } from '../../codex/rpc/socket.ts';

/** The first wait also lets a server that is shutting down remove its socket. */
const DELAYS_MS = [400, 800, 1600, 3200];
/** A link that held this long starts the delays afresh. */
const STEADY_MS = 30_000;
const WATCH_MS = 1000;
/** What may pass by itself. A thread that is archived, held or gone stays so. */
const PASSING = ['engine_lost', 'engine_failed', 'server_silent', 'remote_unreachable'];

/** `stopped`: the server was shut down on purpose, so it is joined when it is back but never started. */
export type Recovery = 'none' | 'trying' | 'stopped' | 'gaveUp';

/** Brings a lost link back. It does nothing until it is enabled, and nothing for a link that was never up. */
export class Reconnector {
  readonly recovery = new Store<Recovery>('none');
  isEnabled = false;
  readonly #installation: Installation;
  readonly #connect: () => Promise<unknown>;
  #waiting: AbortController | undefined;
  #upSince: number | undefined;
  #wasUp = false;
  #failures = 0;

  constructor(installation: Installation, connect: () => Promise<unknown>) {
    this.#installation = installation;
    this.#connect = connect;
  }

  /** Someone is connecting, so no attempt of ours is due. */
  connecting(): void {
    this.#waiting?.abort();
    if (this.recovery.get() === 'gaveUp') this.#failures = 0;
    if (this.recovery.get() !== 'none') this.recovery.set('trying');
  }

  connected(): void {
    this.#wasUp = true;
    this.#upSince = Date.now();
    this.recovery.set('none');
  }

  lost(problem: unknown): void {
    const wasUpFor = this.#upSince === undefined ? undefined : Date.now() - this.#upSince;
    this.#upSince = undefined;
    this.#waiting?.abort();
    if (wasUpFor !== undefined && wasUpFor > STEADY_MS) this.#failures = 0;
    const delay = DELAYS_MS[this.#failures++];
    if (!this.isEnabled || !this.#wasUp || !PASSING.includes(codeOf(problem) ?? '')) this.recovery.set('none');
    else this.#retry(delay, wasUpFor !== undefined).catch(() => {});
  }

  close(): void {
    this.isEnabled = false;
    this.#waiting?.abort();
    this.recovery.set('none');
  }

  async #retry(delay: number | undefined, wasUp: boolean): Promise<void> {
    this.recovery.set(delay === undefined ? 'gaveUp' : 'trying');
    if (delay === undefined) return;
    this.#waiting = new AbortController();
    const { signal } = this.#waiting;
    const { home, remote } = this.#installation;
    await sleep(delay, undefined, { signal });
    if (wasUp && !remote && !hasControlSocket(home)) {
      this.#failures = 0;
      this.recovery.set('stopped');
      while (!hasControlSocket(home)) await sleep(WATCH_MS, undefined, { signal, ref: false });
    }
    await this.#connect();
  }
}
