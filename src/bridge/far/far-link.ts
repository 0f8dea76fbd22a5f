import { codeOf, failureOf } from '../../base/errors.ts';
import type { Env } from '../../base/paths.ts';
import { Store } from '../../base/store.ts';
import type { LinkState } from '../link.ts';
import { Connection } from './connection.ts';
import { dial, type Target } from './dial.ts';
import type { Greeting } from './frames.ts';

/** The last is repeated for as long as it takes. */
const DELAYS_MS = [200, 1000, 2000, 4000, 8000, 15_000];
/** A link that held this long starts the delays afresh. */
const STEADY_MS = 30_000;
/** The others need the user. A refused sign-in that is tried again and again can also get them locked out. */
const PASSING = ['host_lost', 'host_unreachable'];

/** The way to another machine, through one connection after another. Its tasks owe nothing to any of them. */
export class FarLink {
  readonly state = new Store<LinkState>({ link: 'connecting', recovery: 'none' });
  /** Set where a person watches. Otherwise only the next `connect` brings a lost link back. */
  reconnects = false;
  /** Of the latest connection. */
  greeting: Greeting | undefined;
  readonly #target: Target;
  readonly #env: Env;
  readonly #closed = new AbortController();
  #current: Promise<Connection> | undefined;
  #timer: NodeJS.Timeout | undefined;
  #failures = 0;

  constructor(target: Target, env: Env) {
    this.#target = target;
    this.#env = env;
  }

  /** Connects, unless connected. With `mayAsk`, ssh can ask at the terminal. */
  connect(mayAsk = false): Promise<Connection> {
    if (this.#current) return this.#current;
    clearTimeout(this.#timer);
    this.#current = this.#open(mayAsk);
    this.state.patch({ link: 'connecting' });
    return this.#current;
  }

  close(): void {
    this.#closed.abort();
    clearTimeout(this.#timer);
    this.#current?.then((connection) => connection.close()).catch(() => {});
  }

  async #open(mayAsk: boolean): Promise<Connection> {
    const line = await dial(this.#target, this.#env, mayAsk, this.#closed.signal).catch((error) => {
      this.#wentDown(error);
      throw error;
    });
    const upSince = Date.now();
    const connection = new Connection(this.#target.name, line, (error) => {
      if (Date.now() - upSince > STEADY_MS) this.#failures = 0;
      this.#wentDown(error);
    });
    if (this.greeting) connection.send({ replaces: this.greeting.process });
    this.greeting = line.greeting;
    this.state.set({ link: 'connected', recovery: 'none' });
    return connection;
  }

  #wentDown(error: unknown): void {
    this.#current = undefined;
    const mayPass = this.reconnects && !this.#closed.signal.aborted && PASSING.includes(codeOf(error) ?? '');
    const delay = DELAYS_MS[this.#failures++] ?? DELAYS_MS.at(-1);
    if (mayPass) this.#timer = setTimeout(() => this.connect().catch(() => {}), delay).unref();
    this.state.set({ link: 'offline', problem: failureOf(error), recovery: mayPass ? 'trying' : 'none' });
  }
}
