import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type CodexyError, codeOf, type Failure, failureOf } from '../base/errors.ts';
import { FilePoll } from '../base/file-poll.ts';
import { Store } from '../base/store.ts';
import type { Installation } from '../codex/installation.ts';
import { controlSocket, hasControlSocket, openControlSocket } from '../codex/rpc/socket.ts';

/** The first wait also lets a server that is shutting down remove its socket. */
const DELAYS_MS = [400, 800, 1600, 3200];
/** A link that held this long starts the delays afresh. */
const STEADY_MS = 30_000;
const WATCH_MS = 1000;
/** What may pass by itself. A thread that is archived, held or gone stays so. */
const PASSING = ['engine_lost', 'engine_failed', 'server_silent', 'remote_unreachable'];

export interface LinkState {
  readonly link: 'connecting' | 'connected' | 'offline';
  /** Why the link is down, or that the server is silent while it is up. */
  readonly problem?: Failure;
  /** After `stopped`, a shutdown on purpose, and after `gaveUp`, a server is joined when it is back but never started. */
  readonly recovery: 'none' | 'trying' | 'stopped' | 'gaveUp';
}

export interface LinkListener {
  lost(error: CodexyError): void;
  silent(error: CodexyError | undefined): void;
}

/** The way of every page to the server, through one connection after another. */
export class Link<Connection extends { close(): void }> {
  readonly state = new Store<LinkState>({ link: 'connecting', recovery: 'none' });
  /** Set where a person watches. Otherwise only the next `connect` brings a lost link back. */
  reconnects = false;
  /** The connection that is open or opening. */
  current: Promise<Connection> | undefined;
  /** What `problem` tells of. */
  error: unknown;
  readonly #installation: Installation;
  readonly #open: (listener: LinkListener) => Promise<Connection>;
  #waiting: AbortController | undefined;
  #upSince: number | undefined;
  #failures = 0;

  constructor(installation: Installation, open: (listener: LinkListener) => Promise<Connection>) {
    this.#installation = installation;
    this.#open = open;
  }

  /** Connects, unless connected. While the server is silent it refuses at once, so that no new work waits on it. */
  connect(): Promise<Connection> {
    if (this.current) return this.error ? Promise.reject(this.error) : this.current;
    const { recovery, problem } = this.state.get();
    this.#waiting?.abort();
    if (recovery === 'gaveUp' || recovery === 'stopped') this.#failures = 0;
    this.error = undefined;
    this.current = Promise.resolve().then(() => this.#connect());
    this.state.set({
      link: 'connecting',
      problem: problem?.code === 'server_silent' ? problem : undefined,
      recovery: recovery === 'none' ? recovery : 'trying',
    });
    return this.current;
  }

  close(): void {
    this.reconnects = false;
    this.#waiting?.abort();
    this.current?.then((connection) => connection.close()).catch(() => {});
  }

  async #connect(): Promise<Connection> {
    let isUp = false;
    let loss: unknown;
    try {
      const connection = await this.#open({
        lost: (error) => {
          loss = error;
          if (isUp) this.#wentDown(error, true);
        },
        silent: (error) => {
          this.error = error;
          this.state.patch({ problem: error && failureOf(error) });
        },
      });
      if (loss) connection.close();
      if (loss) throw loss;
      isUp = true;
      this.#upSince = Date.now();
      this.state.set({ link: 'connected', recovery: 'none' });
      return connection;
    } catch (error) {
      this.#wentDown(loss ?? error, false);
      throw loss ?? error;
    }
  }

  #wentDown(error: unknown, wasUp: boolean): void {
    this.current = undefined;
    this.error = error;
    if (wasUp && Date.now() - (this.#upSince ?? 0) > STEADY_MS) this.#failures = 0;
    // A silent server is there, so it is worth waiting for however long it takes.
    const isSilent = codeOf(error) === 'server_silent';
    const delay = DELAYS_MS[isSilent ? 0 : this.#failures++];
    const mayPass = this.reconnects && (this.#upSince || isSilent) && PASSING.includes(codeOf(error) ?? '');
    this.#waiting = new AbortController();
    if (mayPass) this.#retry(delay, wasUp, this.#waiting.signal).catch(() => {});
    const recovery = !mayPass ? 'none' : delay ? 'trying' : 'gaveUp';
    this.state.set({ link: 'offline', problem: failureOf(error), recovery });
  }

  async #retry(delay: number | undefined, wasUp: boolean, signal: AbortSignal): Promise<void> {
    const { home, remote } = this.#installation;
    if (!delay && remote) return;
    await sleep(delay ?? WATCH_MS, undefined, { signal });
    if (delay && wasUp && !remote && !hasControlSocket(home)) this.state.patch({ recovery: 'stopped' });
    if (this.state.get().recovery !== 'trying') {
      const probe = () => openControlSocket(home).catch(() => undefined);
      const paths = () => [dirname(controlSocket(home))];
      // A socket that is there may begin to answer with no change on the disk.
      const restMs = () => (hasControlSocket(home) ? WATCH_MS : undefined);
      (await new FilePoll().run(probe, { everyMs: WATCH_MS, signal, paths, restMs }))?.close();
    }
    if (!signal.aborted) await this.connect();
  }
}
