import { CodexyError, codeOf, messageOf } from '../../base/errors.ts';
import { checkImage, originalOf } from '../../base/kept-images.ts';
import { Store } from '../../base/store.ts';
import type { ChatFeed } from '../../bridge/host.ts';
import type { Input } from '../../terminal/input.ts';
import { checkMessage, type Message } from '../../thread/message.ts';
import { ATTACHMENT, draftOf, splitImages, unpack } from '../field/attachments.ts';
import { TextField } from '../field/text-field.ts';
import { isKeyOf, press } from '../kit/commands.ts';
import { CHAT, type DraftKeys, parseCommand } from './commands/table.ts';
import { Completions } from './composer/completions.ts';
import { ComposerInput } from './composer/composer-input.ts';
import { chatFolder } from './composer/folder.ts';
import type { Needs, Part } from './context.ts';
import { LimitWait } from './limit-wait.ts';
import { Outbox, type Outgoing } from './outbox.ts';
import { Panels } from './panels/panels.ts';

const HINT_MS = 2500;
const UNANSWERED = 'That was not done, since the server did not answer. Try again when it does.';

/** The parts that the page around the chat gives it. */
type Given = Needs<Exclude<Part, 'composer' | 'panels' | 'send' | 'hint' | 'attempt'>>;

interface Notes {
  /** A passing word in the footer. */
  readonly hint?: string;
  /** Why the last thing that the user asked for did not happen. It stays until they try again or give up. */
  readonly failure?: string;
}

/** The state of the chat's page, and what becomes of a key or a draft. It knows nothing of Ink. */
export class Chat {
  readonly notes = new Store<Notes>({});
  readonly composer = new TextField();
  readonly panels = new Panels({
    hasDraft: () => this.composer.text !== '',
    // What came before a request can be looked up while it waits.
    isForChat: (input) => [CHAT.trajectory, CHAT.latestCall, CHAT.redraw].some((command) => isKeyOf(command, input)),
    pass: (input) => this.#compose(input),
  });
  readonly outbox: Outbox;
  readonly limitWait: LimitWait;
  readonly parts: Needs<Part>;
  readonly input: ComposerInput;
  #hintTimer: NodeJS.Timeout | undefined;

  constructor(given: Given) {
    this.parts = {
      ...given,
      composer: this.composer,
      panels: this.panels,
      send: (message) => this.#post(message, 'send'),
      hint: (text) => this.#hint(text),
      attempt: (work) => this.#attempt(work),
    };
    this.outbox = new Outbox(given.feed, (message) => this.composer.restore(draftOf(message)));
    this.limitWait = new LimitWait(this.parts);
    const parts = { ...this.parts, folder: chatFolder(given.feed) };
    const completions = new Completions(parts, CHAT, () => this.#attempt(this.#submit('send')));
    this.input = new ComposerInput(parts, completions);
  }

  /** All that the user wrote and the engine does not have. */
  get unsentText(): string {
    return [...this.outbox.unsent.map(draftOf), this.input.recall.draft].filter(Boolean).join('\n');
  }

  #compose(input: Input): void {
    const context = this.#context();
    this.#hint(undefined);
    if (this.input.intercept(input)) return;
    const work = press(context, input, CHAT);
    if (work) this.#attempt(work);
    else if (this.input.handle(input)) this.panels.guard.typed();
  }

  #context(): Needs<Part> & DraftKeys {
    const { outbox, limitWait, unsentText, notes } = this;
    const submit: DraftKeys['submit'] = (way) => this.#submit(way);
    return {
      ...this.parts,
      outbox,
      limitWait,
      unsentText,
      lastHint: notes.get().hint,
      submit,
      clearDraft: () => this.#take(),
    };
  }

  /** A draft that would be refused stays as it is, and one that fails later returns. */
  async #submit(way: Outgoing['way']): Promise<unknown> {
    const { feed } = this.parts;
    const { text } = this.composer;
    const [images, rest] = splitImages(text);
    const call = parseCommand(rest);
    this.panels.guard.submitted();
    if (!text.trim()) return feed.call('resumeQueue');
    if (text.startsWith('!')) return this.#run(text, () => runShell(feed, text.slice(1).trim()));
    if (!call) {
      const message = this.#checked(text);
      this.#take();
      return this.#post(message, way);
    }
    const { name, argument, command } = call;
    if (!command)
      throw new CodexyError(
        'no_command',
        `There is no command /${name}.`,
        '/help lists them; a space in front sends it as text.',
      );
    // A task to plan is a draft, with its images. Any other command gets their paths.
    if (command === CHAT.plan && argument) {
      this.#checked(images + argument);
      return this.#run(text, () => command.run(this.#context(), images + argument, 0));
    }
    return this.#run(rest, () => {
      // They were attached for the next message.
      this.composer.set(images);
      const withPaths = argument.replace(ATTACHMENT, (_, image: string) => originalOf(image));
      return command.run(this.#context(), withPaths, 0);
    });
  }

  #checked(draft: string): Message {
    const message = unpack(draft);
    const { findFile: noFiles } = this.parts.feed.missing;
    checkMessage(message.text);
    if (message.images.length > 0 && noFiles) throw new CodexyError('local_only', noFiles, 'Delete its label.');
    for (const image of message.images) checkImage(image);
    return message;
  }

  async #run(typed: string, work: () => unknown): Promise<void> {
    this.#take();
    try {
      await work();
    } catch (error) {
      this.composer.restore(typed);
      throw error;
    }
  }

  #post(message: Message, way: Outgoing['way']): void {
    this.notes.patch({ failure: undefined });
    this.#attempt(this.outbox.post(message, way));
  }

  #take(): void {
    this.input.clear();
    this.notes.patch({ failure: undefined });
  }

  #hint(hint: string | undefined): void {
    clearTimeout(this.#hintTimer);
    this.notes.patch({ hint });
    if (hint) this.#hintTimer = setTimeout(() => this.#hint(undefined), HINT_MS).unref();
  }

  #attempt(work: unknown): void {
    Promise.resolve(work).catch((error) => {
      // The page already shows why the link is down, and how to sign in. Any other failure is news.
      const isShown = [this.parts.feed.get().problem?.code, 'signed_out'].includes(codeOf(error) ?? '');
      const failure = codeOf(error) === 'server_silent' ? UNANSWERED : !isShown && messageOf(error);
      if (failure) this.notes.patch({ failure });
    });
  }
}

async function runShell(feed: ChatFeed, command: string): Promise<void> {
  if (!command) throw new CodexyError('no_command', 'No command follows the !.', 'Write one, such as !ls.');
  if (command.match(ATTACHMENT))
    throw new CodexyError('image_in_command', 'A command cannot take an image.', 'Write its path instead.');
  checkMessage(command);
  await feed.call('shellCommand', { command });
}
