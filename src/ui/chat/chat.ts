import { codeOf, messageOf } from '../../base/errors.ts';
import { Store } from '../../base/store.ts';
import type { Conversation } from '../../bridge/conversation.ts';
import type { Input } from '../../terminal/input.ts';
import type { Attachments } from '../../thread/message.ts';
import { TextField } from '../field/text-field.ts';
import { actionFor, KEYS, keyOf } from '../keys.ts';
import { parseCommand } from './commands/command.ts';
import { COMMANDS } from './commands/table.ts';
import type { ChatContext, ChatSurface } from './context.ts';
import { Outbox } from './outbox.ts';
import { Panels } from './panels/panels.ts';

const HINT_MS = 2500;
const QUIT_HINT = `${keyOf(KEYS.chat.cancel)} again to quit`;

export interface ChatState {
  /** A passing word in the footer. */
  readonly hint?: string;
  /** Why the last thing that the user asked for did not happen. It stays until they try again. */
  readonly failure?: string;
}

/** What the keys do in the chat. It holds the state that the page draws, and knows nothing of Ink. */
export class Chat {
  readonly state = new Store<ChatState>({});
  readonly conversation: Conversation;
  readonly composer: TextField;
  readonly panels = new Panels({ hasDraft: () => this.composer.text !== '', pass: (input) => this.#compose(input) });
  readonly outbox: Outbox;
  readonly context: ChatContext;
  #hintTimer: NodeJS.Timeout | undefined;

  constructor(conversation: Conversation, surface: ChatSurface, composerWidth: () => number) {
    this.conversation = conversation;
    this.composer = new TextField(composerWidth);
    this.outbox = new Outbox(conversation, {
      giveBack: ({ text }) => this.composer.restore(text),
      attempt: (work) => this.#attempt(work),
    });
    this.context = {
      ...surface,
      conversation,
      composer: this.composer,
      panels: this.panels,
      send: (text, attachments) => this.send(text, attachments),
      hint: (text) => this.#hint(text),
      attempt: (work) => this.#attempt(work),
    };
  }

  /** All that the user wrote and the engine does not have. */
  get unsentText(): string {
    return [...this.outbox.sending.get().map(({ text }) => text), this.composer.text].filter(Boolean).join('\n');
  }

  handle(input: Input): void {
    this.panels.route(input);
  }

  #compose(input: Input): void {
    const action = actionFor('chat', input);
    const wasAskedToQuit = this.state.get().hint === QUIT_HINT;
    this.#hint(undefined);
    if (action === 'send') this.#submit();
    else if (action === 'interrupt') this.#attempt(this.conversation.interrupt());
    else if (action === 'cancel') this.#cancel(wasAskedToQuit);
    else if (action === 'quit' && !this.composer.text) this.context.leave('quit');
    else if (action === 'agents' && !this.composer.text) this.#attempt(this.context.showAgents());
    else if (action === 'trajectory') this.#attempt(this.context.showTrajectory());
    else if (action === 'latestCall') this.#attempt(this.context.showTrajectory('latest'));
    else if (this.composer.handle(input)) this.panels.gate.typed();
  }

  send(text: string, attachments?: Attachments): void {
    this.state.patch({ failure: undefined });
    this.outbox.send({ text, ...attachments });
  }

  #submit(): void {
    const { text } = this.composer;
    const call = parseCommand(text);
    const command = COMMANDS.find(({ name }) => name === call?.name);
    this.panels.gate.submitted();
    if (!text.trim()) {
      this.#attempt(this.conversation.connect());
    } else if (call && !command) {
      this.state.patch({
        failure: `There is no command /${call.name}. /help lists them; a space in front sends it as text.`,
      });
    } else {
      this.composer.set('');
      this.state.patch({ failure: undefined });
      if (command) this.#attempt((async () => command.run(this.context, call?.argument ?? ''))());
      else this.send(text);
    }
  }

  #cancel(wasAskedToQuit: boolean): void {
    if (this.composer.text) {
      this.composer.set('');
      this.#hint(`${keyOf(KEYS.field.undo)} brings the draft back`);
    } else if (wasAskedToQuit) {
      this.context.leave('quit');
    } else {
      this.#hint(QUIT_HINT);
    }
  }

  #hint(hint: string | undefined): void {
    clearTimeout(this.#hintTimer);
    this.state.patch({ hint });
    if (hint) this.#hintTimer = setTimeout(() => this.#hint(undefined), HINT_MS).unref();
  }

  #attempt(work: unknown): void {
    Promise.resolve(work).catch((error) => {
      // The page already shows why the link is down, and how to sign in.
      const isShown = this.conversation.state.get().link === 'offline' || codeOf(error) === 'signed_out';
      if (!isShown) this.state.patch({ failure: messageOf(error) });
    });
  }
}
