import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../../base/errors.ts';
import { Sequence } from '../../base/sequence.ts';
import { when } from '../../base/store.ts';
import type { ThreadLink } from '../../codex/rpc/thread-link.ts';
import type { ThreadQueue } from '../../codex/rpc/thread-queue.ts';
import { isUnsteerable, sendMessage } from '../../codex/rpc/turns.ts';
import { holdsMessage, runningTurn, type Thread } from '../../thread/model.ts';
import type { Connection } from './connection.ts';
import { checkContent, notDelivered, type SendOptions } from './delivery.ts';

const PARTING_MS = 2000;
/** An entry leaves the queue a moment before its turn is announced. */
const DEQUEUE_MS = 1000;

/**
 * Hands messages to the engine, in order and once each. When the link breaks under one, its client id tells whether
 * it arrived. A promise rejects only for a message that the engine does not have, which is then the caller's to keep.
 */
export class Courier {
  readonly #connection: Connection;
  readonly #queue: ThreadQueue;
  readonly #order = new Sequence();

  constructor(connection: Connection, queue: ThreadQueue) {
    this.#connection = connection;
    this.#queue = queue;
  }

  /** Runs `work` after the messages before it have been handed over, and before any later one. */
  inOrder<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#order.run(work);
  }

  async finish(): Promise<void> {
    await Promise.race([this.#order.settled, sleep(PARTING_MS, undefined, { ref: false })]);
  }

  /** Resolves once the message is recorded, or queued behind a review or a compaction, which cannot be steered. */
  send(text: string, options: SendOptions): Promise<void> {
    return this.#steerOrStart(text, options).catch((error) => {
      if (!isUnsteerable(error)) throw error;
      return this.enqueue(text, options);
    });
  }

  async #steerOrStart(text: string, options: SendOptions): Promise<void> {
    const message = { text, images: options.images };
    checkContent(message);
    const clientId = randomUUID();
    const turn = (id: string | undefined) => this.#thread.turns.findLast((one) => one.id === id);
    const isRecorded = () => holdsMessage(this.#thread, clientId);
    let turnId: string | undefined;
    await this.#handOver(options, async (link) => {
      turnId = runningTurn(this.#thread)?.id;
      turnId = await sendMessage(link, message, clientId, turnId);
      // The engine names a turn before it starts it, and until then the turn can be neither steered nor stopped.
      await this.#whileUp(() => turn(turnId) !== undefined);
    });
    let cause = 'The turn ended';
    for (;;) {
      await this.#whileUp(() => isRecorded() || turn(turnId)?.state !== 'running');
      if (isRecorded()) return;
      if (this.#isUp) throw notDelivered(cause);
      cause = 'The server stopped';
      options.onStage?.('unsure');
      if (!(await this.#comesBack())) return this.#lookOnDisk(clientId);
      // Where only the link broke, the turn runs on and may yet read it.
      turnId ??= runningTurn(this.#thread)?.id;
    }
  }

  /** Resolves once the message is in Codex's queue. */
  async enqueue(text: string, options: SendOptions): Promise<void> {
    const queue = this.#queue;
    const message = { text, images: options.images };
    checkContent(message);
    const clientId = randomUUID();
    let isAdded = false;
    await this.#handOver(options, async (link) => {
      await queue.add(link, message, clientId);
      isAdded = true;
      await Promise.allSettled([runningTurn(this.#thread) ? undefined : queue.start(link), queue.refresh(link)]);
    });
    if (isAdded) return;
    if (!(await this.#comesBack())) return this.#lookOnDisk(clientId, true);
    const entries = await queue.refresh(await this.#connection.signedIn());
    if (entries.some((entry) => entry.clientId === clientId)) return;
    await sleep(DEQUEUE_MS);
    await this.#whileUp(() => holdsMessage(this.#thread, clientId) || runningTurn(this.#thread)?.items.length !== 0);
    if (!holdsMessage(this.#thread, clientId)) throw notDelivered('The server stopped');
  }

  #handOver({ signal, onStage }: SendOptions, give: (link: ThreadLink) => Promise<void>): Promise<void> {
    return this.inOrder(async () => {
      const link = await this.#connection.signedIn();
      signal?.throwIfAborted();
      onStage?.('unsure');
      try {
        await give(link);
        onStage?.('accepted');
      } catch (error) {
        if (codeOf(error) !== 'engine_lost') throw error;
      }
    });
  }

  get #thread(): Thread {
    return this.#connection.state.get().thread;
  }

  get #isUp(): boolean {
    return this.#connection.state.get().link === 'connected';
  }

  #whileUp(isSo: () => boolean): Promise<void> {
    return when([this.#connection.state], () => !this.#isUp || isSo());
  }

  async #comesBack(): Promise<boolean> {
    const { state } = this.#connection;
    const { recovery } = this.#connection.reconnector;
    await when([state, recovery], () => this.#isUp || (state.get().link === 'offline' && recovery.get() !== 'trying'));
    return this.#isUp;
  }

  async #lookOnDisk(clientId: string, wasQueued = false): Promise<void> {
    const { installation, state } = this.#connection;
    const { problem, thread } = state.get();
    const isThere = (recorded: Thread) => holdsMessage(recorded, clientId);
    const recorded = await this.#connection.readRecorded(isThere);
    if (!recorded || !thread.id) throw problem;
    if (isThere(recorded)) return;
    const { isInQueue } = await import('../../codex/queue.ts');
    if (wasQueued && (await isInQueue(installation, { threadId: thread.id, clientId }).catch(() => false))) return;
    throw problem;
  }
}
