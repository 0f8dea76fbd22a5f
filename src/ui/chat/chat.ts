import { codeOf, messageOf } from '../../base/errors.ts';
import { Store } from '../../base/store.ts';
import type { Conversation } from '../../bridge/conversation.ts';
import { needLocal } from '../../bridge/local-only.ts';
import { checkMessage } from '../../bridge/message.ts';
import type { Input } from '../../terminal/input.ts';
import type { Attachments } from '../../thread/message.ts';
import { runningTurn } from '../../thread/model.ts';
import { ATTACHMENT, draftOf, splitImages, unpack } from '../field/attachments.ts';
import { TextField } from '../field/text-field.ts';
import { actionFor, KEYS, keyOf } from '../keys.ts';
import { parseCommand } from './commands/command.ts';
import { SETTING_KEYS } from './commands/setting-keys.ts';
import { COMMANDS } from './commands/table.ts';
import { ComposerKeys } from './composer/composer-keys.ts';
import { checkImage } from './composer/images.ts';
import { runShell } from './composer/shell.ts';
import type { ChatContext, ChatSurface } from './context.ts';
import { Outbox } from './outbox.ts';
import { Panels } from './panels/panels.ts';

const HINT_MS = 2500;
const QUIT_HINT = `${keyOf(KEYS.chat.cancel)} again to quit`;
const REWIND_HINT = `${keyOf(KEYS.chat.interrupt)} again to go back to an earlier prompt`;

export interface ChatState {
  /** A passing word in the footer. */
  readonly hint?: string;
  /** Why the last thing that the user asked for did not happen. It stays until they try again or give up. */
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
  readonly keys: ComposerKeys;
  #hintTimer: NodeJS.Timeout | undefined;

  constructor(conversation: Conversation, surface: ChatSurface, composerWidth: () => number) {
    this.conversation = conversation;
    this.composer = new TextField(composerWidth);
    this.outbox = new Outbox(conversation, {
      giveBack: (message) => this.composer.restore(draftOf(message)),
      hint: (text) => this.#hint(text),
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
    this.keys = new ComposerKeys(this.context, () => this.#submit());
  }

  /** All that the user wrote and the engine does not have. */
  get unsentText(): string {
    return [...this.outbox.unsent.map(draftOf), this.keys.recall.draft].filter(Boolean).join('\n');
  }

  handle(input: Input): void {
    this.panels.route(input);
  }

  #compose(input: Input): void {
    const action = actionFor('chat', input);
    const setting = actionFor('settings', input);
    const wasAskedToQuit = this.state.get().hint === QUIT_HINT;
    const wasAskedToRewind = this.state.get().hint === REWIND_HINT;
    this.#hint(undefined);
    if (this.keys.intercept(input)) return;
    if (action === 'send') this.#submit();
    else if (action === 'queue') this.#queue();
    else if (action === 'takeBack') this.#attempt(this.outbox.takeBack());
    else if (action === 'interrupt' && this.#canRewind) this.#rewind(wasAskedToRewind);
    else if (action === 'interrupt') this.#attempt(this.conversation.interrupt());
    else if (action === 'cancel') this.#cancel(wasAskedToQuit);
    else if (action === 'quit' && !this.composer.text) this.context.leave('quit');
    else if (action === 'agents' && !this.composer.text) this.#attempt(this.context.showAgents());
    else if (action === 'trajectory') this.#attempt(this.context.showTrajectory());
    else if (setting) this.#attempt(SETTING_KEYS[setting](this.context));
    else if (action === 'copy') this.#run('copy', '');
    else if (action === 'latestCall') this.#attempt(this.context.showTrajectory('latest'));
    else if (this.keys.handle(input)) this.panels.gate.typed();
  }

  send(text: string, attachments?: Attachments): void {
    this.state.patch({ failure: undefined });
    this.outbox.send({ text, ...attachments });
  }

  /** Codex's queue holds messages only, and a command that was meant for later must not run now. */
  #queue(): void {
    const { text } = this.composer;
    const isCommand = parseCommand(splitImages(text)[1]) || text.startsWith('!');
    if (isCommand && runningTurn(this.conversation.state.get().thread))
      this.#hint(`A command cannot be queued; ${keyOf(KEYS.chat.send)} runs it now`);
    else if (text.trim()) this.#submit('queue');
  }

  #submit(way: 'send' | 'queue' = 'send'): void {
    const { text } = this.composer;
    const [images, rest] = splitImages(text);
    const call = parseCommand(rest);
    const command = COMMANDS.find(({ name }) => name === call?.name);
    this.panels.gate.submitted();
    if (!text.trim()) {
      this.#attempt(this.conversation.resumeQueue());
    } else if (call && !command) {
      this.state.patch({
        failure: `There is no command /${call.name}. /help lists them; a space in front sends it as text.`,
      });
    } else if (call && command?.takesImages && call.argument) {
      if (!this.#canSend(unpack(images + call.argument))) return;
      this.#take();
      this.#run(call.name, images + call.argument, text);
    } else if (call) {
      this.#take();
      // They were attached for the next message.
      if (images) this.composer.set(images);
      this.#run(call.name, call.argument.replace(ATTACHMENT, '$1'), rest);
    } else if (text.startsWith('!')) {
      this.#take();
      this.#attempt(runShell(this.context, text));
    } else {
      const message = unpack(text);
      if (!this.#canSend(message)) return;
      this.#take();
      this.outbox[way](message);
    }
  }

  #take(): void {
    this.keys.clear();
    this.state.patch({ failure: undefined });
  }

  /** A draft that would be refused stays as it is, and the page says why. */
  #canSend({ text, images }: ReturnType<typeof unpack>): boolean {
    try {
      checkMessage(text);
      if (images.length > 0) needLocal(this.conversation, 'Attaching an image');
      images.forEach(checkImage);
      return true;
    } catch (error) {
      this.state.patch({ failure: messageOf(error) });
      return false;
    }
  }

  /** `typed` returns to the composer if the command fails. */
  #run(command: string, argument: string, typed?: string): void {
    const run = async () => COMMANDS.find(({ name }) => name === command)?.run(this.context, argument);
    this.#attempt(
      run().catch((error) => {
        if (typed) this.composer.restore(typed);
        throw error;
      }),
    );
  }

  #cancel(wasAskedToQuit: boolean): void {
    if (this.composer.text) {
      this.#take();
      this.#hint(`${keyOf(KEYS.field.up)} brings the draft back`);
    } else if (wasAskedToQuit) {
      this.context.leave('quit');
    } else {
      this.#hint(QUIT_HINT);
    }
  }

  get #canRewind(): boolean {
    const { link, thread } = this.conversation.state.get();
    return link === 'connected' && thread.turns.length > 0 && !runningTurn(thread) && !this.unsentText;
  }

  #rewind(wasAsked: boolean): void {
    if (wasAsked) this.#attempt(import('./threads/rewind.ts').then(({ rewind }) => rewind(this.context)));
    else this.#hint(REWIND_HINT);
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
