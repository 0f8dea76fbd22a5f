import { failureOf } from '../../base/errors.ts';
import { Store, type Unsubscribe } from '../../base/store.ts';
import { onHost } from '../../thread/task.ts';
import type { StateOf } from '../host.ts';
import type { LinkState } from '../link.ts';
import type { Connection } from './connection.ts';
import type { FarLink } from './far-link.ts';
import { fitsFeed } from './states.ts';

export interface Place {
  readonly connection: Connection;
  /** The feed's id on it. */
  readonly on?: number;
}

type Chat = StateOf<'chat'>;
type Tasks = StateOf<'tasks'>;

/** A feed on another machine. It is opened again on each new connection, and shows its last state in between. */
export class FarFeed {
  readonly state = new Store<unknown>(undefined);
  readonly #row: string;
  readonly #input: object;
  readonly #name: string;
  readonly #parent: () => Promise<Place>;
  readonly #unsubscribe: Unsubscribe;
  #opening: Promise<Place> | undefined;
  /** As the host last told it. */
  #told: unknown;
  #isClosed = false;

  constructor(link: FarLink, name: string, parent: () => Promise<Place>, row: string, input: object = {}) {
    this.#row = row;
    this.#input = input;
    this.#name = name;
    this.#parent = parent;
    this.#unsubscribe = link.state.subscribe(() => {
      const state = link.state.get();
      if (this.#told === undefined) return;
      if (state.link === 'offline') this.#goDown(state);
      // The link is still handing out its connection.
      else if (state.link === 'connected') queueMicrotask(() => this.open().catch(() => {}));
    });
  }

  readonly open = (): Promise<Place> => {
    this.#opening ??= this.#open().catch((error) => {
      this.#opening = undefined;
      const problem = failureOf(error);
      if (this.#told !== undefined && !problem.code.startsWith('host_'))
        this.#goDown({ link: 'offline', recovery: 'none', problem });
      throw error;
    });
    return this.#opening;
  };

  close(): void {
    this.#isClosed = true;
    this.#unsubscribe();
    this.#opening?.then(({ connection, on = 0 }) => connection.unwatch(on)).catch(() => {});
  }

  async #open(): Promise<Place> {
    const isAgain = this.#told !== undefined;
    const { connection, on: parent } = await this.#parent();
    const ask = { row: this.#row, input: { ...this.#input, ...this.#seen() }, on: parent };
    const on = await connection.watch(ask, (state) => this.#take(state, isAgain));
    if (this.#isClosed) connection.unwatch(on);
    else if (isAgain && this.#row === 'tasks') connection.call({ row: 'refreshTasks', on }, {}).catch(() => {});
    return { connection, on };
  }

  /** A chat goes on from what it has shown, as it does after its server has crashed. */
  #seen() {
    const chat = this.#row === 'chat' ? (this.#told as Chat | undefined) : undefined;
    if (!chat?.thread.id || chat.problem?.code.startsWith('thread_')) return {};
    const { thread, hasEarlierTurns } = chat;
    return { seen: { thread: { ...thread, approvals: [] }, hasEarlierTurns } };
  }

  #take(state: unknown, isAgain: boolean): void {
    // This ends the connection, and the page keeps the last state that was whole.
    if (!fitsFeed(this.#row, state)) throw new Error(`it sent a ${this.#row} state that cannot be read`);
    // The old rows are better than the first few of the new.
    if (isAgain && this.#row === 'tasks' && !(state as Tasks).complete && !(state as Tasks).problem) return;
    this.#told = state;
    this.#show(state);
  }

  #goDown(link: LinkState): void {
    this.#opening = undefined;
    if (this.#row === 'tasks') this.#show({ ...(this.#told as Tasks), ...link });
    if (this.#row !== 'chat') return;
    const chat = this.#told as Chat;
    this.#show({ ...chat, ...link, waiting: [], thread: { ...chat.thread, approvals: [] } });
  }

  /** A draft's subject names the machine, since a folder or a thread may be on two. */
  #show(state: unknown): void {
    const chat = this.#row === 'chat' && (state as Chat);
    this.state.set(chat ? { ...chat, subject: onHost(chat.subject, this.#name) } : state);
  }
}
