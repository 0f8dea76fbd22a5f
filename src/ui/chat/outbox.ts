import { Store } from '../../base/store.ts';
import type { Conversation } from '../../bridge/conversation.ts';
import type { Stage } from '../../bridge/live/delivery.ts';
import type { Message } from '../../thread/message.ts';
import { runningTurn } from '../../thread/model.ts';
import { KEYS, keyOf } from '../keys.ts';

export interface OutboxPage {
  /** Puts a message that Codex does not have back into the composer, in front of what is there. */
  giveBack(message: Message): void;
  attempt(work: unknown): void;
  hint(text: string): void;
}

export interface Outgoing extends Message {
  readonly way: 'send' | 'enqueue';
  readonly stage?: Stage | 'failed';
  readonly withdrawal: AbortController;
}

/** The messages that have left the composer, and that the engine has neither recorded nor queued yet. */
export class Outbox {
  readonly sending = new Store<readonly Outgoing[]>([]);
  readonly #conversation: Conversation;
  readonly #page: OutboxPage;

  constructor(conversation: Conversation, page: OutboxPage) {
    this.#conversation = conversation;
    this.#page = page;
  }

  /** What a draft must keep. A steer that the engine has accepted is read with or without this window. */
  get unsent(): Message[] {
    return this.sending.get().filter(({ stage }) => stage !== 'accepted');
  }

  send(message: Message): void {
    this.#post(message, 'send');
  }

  /** With nothing to wait for, it sends. */
  queue(message: Message): void {
    const isBusy = runningTurn(this.#conversation.state.get().thread) || this.sending.get().length > 0;
    this.#post(message, isBusy ? 'enqueue' : 'send');
  }

  /** Returns the last waiting message to the composer. */
  async takeBack(): Promise<void> {
    const last = this.sending.get().at(-1);
    if (last && !last.stage) {
      last.withdrawal.abort();
      this.#page.giveBack(last);
      this.#drop(last);
      return;
    }
    const queued = await this.#conversation.takeBackQueued();
    if (queued) this.#page.giveBack(queued);
    else if (this.sending.get().length === 0) this.#page.hint('No message is waiting');
    else this.#page.hint(`Codex already has it; ${keyOf(KEYS.chat.interrupt)} interrupts and brings it back`);
  }

  #post({ text, images }: Message, way: Outgoing['way']): void {
    const message: Outgoing = { text, images, way, withdrawal: new AbortController() };
    const { signal } = message.withdrawal;
    const onStage = (stage: Outgoing['stage']) =>
      this.sending.set(this.sending.get().map((one) => (isSame(one, message) ? { ...one, stage } : one)));
    this.sending.set([...this.sending.get(), message]);
    const sent = this.#conversation[way](text, { images, signal, onStage }).then(
      () => this.#drop(message),
      (error) => {
        if (signal.aborted) return;
        onStage('failed');
        setImmediate(() => this.#returnFailed());
        throw error;
      },
    );
    this.#page.attempt(sent);
  }

  /** Those that fail together come back in the order in which they were written. */
  #returnFailed(): void {
    for (const message of this.sending.get().toReversed()) {
      if (message.stage !== 'failed') continue;
      this.#page.giveBack(message);
      this.#drop(message);
    }
  }

  #drop(message: Outgoing): void {
    this.sending.set(this.sending.get().filter((one) => !isSame(one, message)));
  }
}

const isSame = (one: Outgoing, other: Outgoing) => one.withdrawal === other.withdrawal;
