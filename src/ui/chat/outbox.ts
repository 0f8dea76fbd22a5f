import { Store } from '../../base/store.ts';
import type { ChatFeed } from '../../bridge/host.ts';
import type { Message } from '../../thread/message.ts';
import { runningTurn } from '../../thread/model.ts';

export interface Outgoing extends Message {
  readonly way: 'send' | 'queue';
  /** What the host last said of its progress, or `failed`. */
  readonly stage?: string;
  readonly withdrawal: AbortController;
}

/** The messages that have left the composer, and that the engine has neither recorded nor queued yet. */
export class Outbox {
  readonly sending = new Store<readonly Outgoing[]>([]);
  readonly #feed: ChatFeed;
  readonly #giveBack: (message: Message) => void;

  /** `giveBack` puts a message that Codex does not have into the composer, in front of what is there. */
  constructor(feed: ChatFeed, giveBack: (message: Message) => void) {
    this.#feed = feed;
    this.#giveBack = giveBack;
  }

  /** What a draft must keep. A steer that the engine has accepted is read with or without this window. */
  get unsent(): Message[] {
    return this.sending.get().filter(({ stage }) => stage !== 'accepted');
  }

  /** With nothing to wait for, a message to queue is sent. */
  async post({ text, images }: Message, wanted: Outgoing['way']): Promise<void> {
    const way = runningTurn(this.#feed.get().thread) || this.sending.get().length > 0 ? wanted : 'send';
    const withdrawal = new AbortController();
    const { signal } = withdrawal;
    const progress = (stage: string) =>
      this.sending.set(this.sending.get().map((one) => (one.withdrawal === withdrawal ? { ...one, stage } : one)));
    this.sending.set([...this.sending.get(), { text, images, way, withdrawal }]);
    try {
      await this.#feed.call(way === 'send' ? 'sendMessage' : 'queueMessage', { text, images }, { signal, progress });
      this.sending.set(this.sending.get().filter((one) => one.withdrawal !== withdrawal));
    } catch (error) {
      progress('failed');
      setImmediate(() => this.#returnFailed());
      if (!signal.aborted) throw error;
    }
  }

  /** Returns the last waiting message to the composer, and says whether there was one. */
  async takeBack(): Promise<boolean> {
    const last = this.sending.get().findLast(({ withdrawal }) => !withdrawal.signal.aborted);
    if (last && !last.stage) {
      last.withdrawal.abort();
      return true;
    }
    const queued = await this.#feed.call('takeBack');
    if (queued) this.#giveBack(queued);
    return queued !== undefined;
  }

  /** Those that fail together come back in the order in which they were written. */
  #returnFailed(): void {
    const all = this.sending.get();
    for (const message of all.toReversed()) if (message.stage === 'failed') this.#giveBack(message);
    this.sending.set(all.filter(({ stage }) => stage !== 'failed'));
  }
}
