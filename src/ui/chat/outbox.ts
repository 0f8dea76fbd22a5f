import { Store } from '../../base/store.ts';
import type { Conversation } from '../../bridge/conversation.ts';
import type { Message } from '../../thread/message.ts';

export interface OutboxPage {
  /** Puts a message that Codex does not have back into the composer. */
  giveBack(message: Message): void;
  attempt(work: unknown): void;
}

/** The messages that have left the composer and that the engine has not recorded yet. */
export class Outbox {
  readonly sending = new Store<readonly Message[]>([]);
  readonly #conversation: Conversation;
  readonly #page: OutboxPage;

  constructor(conversation: Conversation, page: OutboxPage) {
    this.#conversation = conversation;
    this.#page = page;
  }

  send(message: Message): void {
    const drop = () => this.sending.set(this.sending.get().filter((one) => one !== message));
    this.sending.set([...this.sending.get(), message]);
    const sent = this.#conversation.send(message.text, message).then(drop, (error) => {
      this.#page.giveBack(message);
      drop();
      throw error;
    });
    this.#page.attempt(sent);
  }
}
