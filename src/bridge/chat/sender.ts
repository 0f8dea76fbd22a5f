import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { aborted } from 'node:util';
import { CodexyError, codeOf } from '../../base/errors.ts';
import { fileOfImage } from '../../base/kept-images.ts';
import { Sequence } from '../../base/sequence.ts';
import { when } from '../../base/store.ts';
import type { Installation } from '../../codex/installation.ts';
import type { ThreadLink } from '../../codex/rpc/client.ts';
import type { ThreadTarget } from '../../codex/rpc/open-thread.ts';
import { enqueue } from '../../codex/rpc/thread-queue.ts';
import {
  endCommands,
  interruptTurn,
  isUnsteerable,
  readGoal,
  setGoal,
  steerOrStart,
} from '../../codex/rpc/thread-work.ts';
import { checkMessage, type Message } from '../../thread/message.ts';
import { holdsMessage, runningTurn, type Thread } from '../../thread/model.ts';
import type { Caller } from '../operations/operation.ts';
import { Conversation } from './conversation.ts';

/** An entry leaves the queue a moment before its turn is announced. */
const DEQUEUE_MS = 1000;

const notDelivered = (what: string) =>
  new CodexyError('not_delivered', `${what} before Codex read the message.`, 'Send it again.');

/**
 * Hands messages and interrupts to the engine, in order and once each. When the link breaks under a message, its client
 * id tells whether it arrived. A promise rejects only for one that the engine does not have, which is then the caller's
 * to keep. Its progress is `unsure` once it has left, and `accepted` while it waits there to be read. Before either,
 * the caller's signal withdraws it.
 */
export class Sender {
  readonly order = new Sequence();
  readonly #conversation: Conversation;

  constructor(conversation: Conversation) {
    this.#conversation = conversation;
  }

  /** Resolves once the message is recorded, or queued behind a review or a compaction, which cannot be steered. */
  async send(given: Message, caller: Caller = {}): Promise<void> {
    const message = this.#withFiles(given);
    return this.#steerOrStart(message, caller).catch((error) => {
      if (!isUnsteerable(error)) throw error;
      return this.enqueue(message, { progress: caller.progress });
    });
  }

  /** Resolves once the message is in Codex's queue, where it waits for a turn of its own. */
  async enqueue(given: Message, caller: Caller = {}): Promise<void> {
    const message = this.#withFiles(given);
    const { queue } = this.#conversation;
    const { clientId = randomUUID() } = message;
    let isAdded = false;
    await this.#handOver(message, caller, async (link) => {
      await enqueue(link, message, clientId);
      isAdded = true;
      await Promise.allSettled([runningTurn(this.#thread) ? undefined : queue.start(link), queue.refresh(link)]);
    });
    if (isAdded) return;
    if (!(await this.#comesBack())) return this.#lookOnDisk(clientId, true);
    const entries = await queue.refresh(await this.#conversation.signedIn());
    if (entries.some((entry) => entry.clientId === clientId)) return;
    await sleep(DEQUEUE_MS);
    await this.#whileUp(() => holdsMessage(this.#thread, clientId) || runningTurn(this.#thread)?.items.length !== 0);
    if (!holdsMessage(this.#thread, clientId)) throw notDelivered('The server stopped');
  }

  /** Stops the running turn, its commands and its goal. The commands of earlier turns run on, and the queue waits. */
  interrupt(): Promise<void> {
    return this.order.run(async () => {
      const { link } = this.#conversation;
      const turnId = runningTurn(this.#thread)?.id;
      if (!turnId || !link.current) return;
      // Also while the server is silent: it must stop the turn as soon as it can.
      const open = (await link.current).link;
      await this.#pauseGoal(open);
      await interruptTurn(open, turnId);
      const items = this.#thread.turns.findLast(({ id }) => id === turnId)?.items ?? [];
      const running = items.filter((item) => item.state === 'running').map((item) => item.id);
      await endCommands(open, running);
    });
  }

  async #steerOrStart(message: Message, caller: Caller): Promise<void> {
    const { clientId = randomUUID() } = message;
    const turn = (id: string | undefined) => this.#thread.turns.findLast((one) => one.id === id);
    const isRecorded = () => holdsMessage(this.#thread, clientId);
    let turnId: string | undefined;
    await this.#handOver(message, caller, async (link) => {
      turnId = runningTurn(this.#thread)?.id;
      turnId = await steerOrStart(link, message, clientId, turnId);
      // The engine names a turn before it starts it, and until then the turn can be neither steered nor stopped.
      await this.#whileUp(() => turn(turnId) !== undefined);
    });
    let cause = 'The turn ended';
    for (;;) {
      await this.#whileUp(() => isRecorded() || turn(turnId)?.state !== 'running');
      if (isRecorded()) return;
      if (this.#isUp) throw notDelivered(cause);
      cause = 'The server stopped';
      caller.progress?.('unsure');
      if (!(await this.#comesBack())) return this.#lookOnDisk(clientId);
      // Where only the link broke, the turn runs on and may yet read it.
      turnId ??= runningTurn(this.#thread)?.id;
    }
  }

  #withFiles(message: Message): Message {
    return {
      ...message,
      images: message.images?.map((image) => fileOfImage(image, this.#conversation.installation.env)),
    };
  }

  #handOver({ text, images }: Message, { signal, progress }: Caller, give: (link: ThreadLink) => Promise<void>) {
    if (text.trim() || !images?.length) checkMessage(text);
    let hasLeft = false;
    const handing = this.order.run(async () => {
      const link = await this.#conversation.signedIn();
      signal?.throwIfAborted();
      hasLeft = true;
      progress?.('unsure');
      try {
        await give(link);
        progress?.('accepted');
      } catch (error) {
        if (codeOf(error) !== 'engine_lost') throw error;
      }
    });
    const withdrawn = signal && aborted(signal, this).then(() => (hasLeft ? handing : signal.throwIfAborted()));
    return Promise.race([handing, withdrawn ?? handing]);
  }

  /** An active goal would start the next turn at once. A thread may have goals turned off, which must not bar a stop. */
  async #pauseGoal(link: ThreadLink): Promise<void> {
    try {
      if ((await readGoal(link))?.status !== 'active') return;
      await setGoal(link, { status: 'paused' });
      this.#conversation.apply([{ type: 'warning', text: 'The goal is paused. /goal resume goes on.' }]);
    } catch {}
  }

  get #thread(): Thread {
    return this.#conversation.thread;
  }

  get #isUp(): boolean {
    return this.#conversation.state.get().link === 'connected';
  }

  #whileUp(isSo: () => boolean): Promise<void> {
    return when(this.#conversation.state, () => !this.#isUp || isSo());
  }

  async #comesBack(): Promise<boolean> {
    await when(this.#conversation.state, ({ link, recovery }) => link !== 'connecting' && recovery !== 'trying');
    return this.#isUp;
  }

  async #lookOnDisk(clientId: string, wasQueued = false): Promise<void> {
    const { installation, link, thread } = this.#conversation;
    const { error } = link;
    const recorded = await this.#conversation.readRecorded((read) => holdsMessage(read, clientId));
    if (recorded && holdsMessage(recorded, clientId)) return;
    if (!wasQueued || !thread.id) throw error;
    const { isInQueue } = await import('../../codex/queue.ts');
    if (!(await isInQueue(installation, { threadId: thread.id, clientId }).catch(() => false))) throw error;
  }
}

/** Opens a thread for as long as `work` takes. */
export async function withConversation<Result>(
  installation: Installation,
  target: ThreadTarget,
  work: (sender: Sender, conversation: Conversation) => Promise<Result>,
): Promise<Result> {
  const conversation = new Conversation(installation, target);
  return work(new Sender(conversation), conversation).finally(() => conversation.close());
}

/** Stops a thread's running turn, or with `turnId` only that one. Says whether there was one. */
export const interruptInServer = (installation: Installation, threadId: string, turnId?: string) =>
  withConversation(installation, { threadId }, async (sender, conversation) => {
    await conversation.connect();
    const turn = runningTurn(conversation.thread);
    if (!turn || (turnId && turn.id !== turnId)) return false;
    await sender.interrupt();
    return true;
  });
