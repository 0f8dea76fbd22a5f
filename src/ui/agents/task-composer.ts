import { CodexyError } from '../../base/errors.ts';
import { checkImage } from '../../base/kept-images.ts';
import type { Store } from '../../base/store.ts';
import type { TasksFeed } from '../../bridge/host.ts';
import type { Input } from '../../terminal/input.ts';
import { checkMessage, type Message } from '../../thread/message.ts';
import { chooseModel, unlistedWarning } from '../chat/commands/model.ts';
import { Completions } from '../chat/composer/completions.ts';
import { ComposerInput } from '../chat/composer/composer-input.ts';
import type { Folder } from '../chat/composer/folder.ts';
import type { Needs } from '../chat/context.ts';
import { Panels } from '../chat/panels/panels.ts';
import { splitImages, unpack } from '../field/attachments.ts';
import { type Commands, commands, parseSlash, press } from '../kit/commands.ts';
import { ENTRY } from '../kit/field.tsx';
import type { Notices } from '../kit/notices.ts';
import type { MessageDraft } from './message-drafts.ts';

const ATTEMPTS = { least: 2, most: 8 };

/** How a message is to be worked on. What is missing stays as the thread or the settings have it. */
export interface Choices {
  readonly model?: string;
  readonly effort?: string;
  readonly planning?: boolean;
  readonly worktree?: boolean;
  /** One for each attempt, each in a worktree of its own. */
  readonly attempts?: readonly { readonly model?: string }[];
}

/** Whom a message is for: a task, or without `threadId` a new one. */
export interface Recipient {
  readonly cwd: string;
  readonly threadId?: string;
  /** Another machine of the list. */
  readonly host?: string;
  readonly choices: Store<Choices>;
}

interface Page extends Needs<'env' | 'tty' | 'visit'> {
  readonly board: TasksFeed;
  readonly notices: Notices;
  changed(): void;
  /** Gives the keys back to the list. */
  close(): void;
  /** Takes the draft, which is empty or fit to send. */
  send(): unknown;
  /** Makes the draft that of a new task elsewhere. */
  moveTo(place: string): Promise<void>;
}

export const MESSAGE = commands<TaskComposer>()({
  model: {
    slash: 'model',
    help: 'Choose the model and its effort, or give them',
    run: (composer, argument) => composer.chooseModel(argument),
  },
  plan: {
    keys: ['shift+tab'],
    slash: 'plan',
    help: 'Switch plan mode, or plan the task that follows',
    keyHelp: 'Switch plan mode',
    hint: 'plan',
    run: ({ choices }) => choices.patch({ planning: !choices.get().planning }),
  },
});

export const NEW_TASK = commands<TaskComposer>()({
  worktree: {
    keys: ['ctrl+o'],
    slash: 'worktree',
    help: 'Work in its own worktree, or in this folder',
    hint: 'worktree',
    run({ choices }) {
      const { worktree, attempts } = choices.get();
      choices.patch({ worktree: !worktree && !attempts, attempts: undefined });
    },
  },
  host: {
    slash: 'host',
    help: 'Start it on a host or `here`, and in a folder if one follows',
    run: (composer, argument) => composer.moveTo(argument),
  },
  attempts: {
    slash: 'attempts',
    help: 'Try it in 2 to 8 worktrees: give a number, or models',
    run: (composer, argument) => composer.chooseAttempts(argument),
  },
});

/** The chat's composer on the agents page, where no thread is open to take a setting until the message is sent. */
export class TaskComposer {
  readonly draft: MessageDraft;
  readonly recipient: Recipient;
  readonly choices: Store<Choices>;
  readonly commands: Commands<TaskComposer>;
  readonly input: ComposerInput;
  readonly panels = new Panels({ hasDraft: () => this.draft.field.text !== '', pass: (input) => this.#compose(input) });
  readonly moveTo: Page['moveTo'];
  readonly #page: Page;

  constructor(page: Page, draft: MessageDraft, recipient: Recipient) {
    const { board, notices, env, tty, visit } = page;
    const { cwd, threadId, choices } = recipient;
    this.#page = page;
    this.moveTo = page.moveTo;
    this.draft = draft;
    this.recipient = recipient;
    this.choices = choices;
    this.commands = threadId ? MESSAGE : { ...MESSAGE, ...NEW_TASK };
    const folder: Folder = {
      path: () => cwd,
      host: board,
      skills: () => board.call('folderSkills', { cwd }),
      files: (query) => board.call('folderFiles', { cwd, query }),
    };
    const attempt = (work: unknown) => notices.attempt(work);
    const parts = { env, tty, visit, attempt, folder, composer: draft.field, panels: this.panels };
    this.input = new ComposerInput(parts, new Completions(parts, this.commands, () => attempt(this.#submit())));
    draft.written = () => this.input.recall.draft;
    for (const store of [draft.field.buffer, this.panels.shown, this.input.completions.list])
      store.subscribe(page.changed);
  }

  handle(input: Input): void {
    this.panels.route(input);
  }

  async chooseModel(argument: string): Promise<void> {
    const { board, notices } = this.#page;
    const { cwd, threadId } = this.recipient;
    const { offers, current } = await board.call('folderModels', { cwd, threadId });
    const { model = current.model, effort = current.effort } = this.choices.get();
    const chosen = await chooseModel(this, offers, { model, effort }, argument);
    if (!chosen) return;
    this.choices.patch({ model: chosen.model, effort: chosen.effort });
    if (!chosen.isListed) notices.say('info', unlistedWarning([chosen.model]));
  }

  /** `argument` is a number, or a model for each attempt. 1 is an ordinary task again. */
  async chooseAttempts(argument: string): Promise<void> {
    const { board, notices } = this.#page;
    const words = argument.split(/[\s,]+/).filter(Boolean);
    const isNumber = (word: string) => /^[-\d.]+$/.test(word);
    if (argument === '1') return this.choices.patch({ attempts: undefined });
    const models = words.some(isNumber) ? [] : words;
    const count = models.length || Number(argument);
    if (!Number.isInteger(count) || count < ATTEMPTS.least || count > ATTEMPTS.most)
      throw new CodexyError(
        'usage',
        `There can be ${ATTEMPTS.least} to ${ATTEMPTS.most} attempts.`,
        'Write /attempts 3, or /attempts MODEL MODEL; /attempts 1 is a single task.',
      );
    this.choices.patch({ attempts: Array.from({ length: count }, (_, at) => ({ model: models[at] })) });
    if (models.length === 0) return;
    const { offers } = await board.call('folderModels', { cwd: this.recipient.cwd });
    const unknown = [...new Set(models)].filter((model) => !offers.some(({ name }) => name === model));
    if (unknown.length > 0) notices.say('info', unlistedWarning(unknown));
  }

  /** Empties the composer. The draft and what was chosen for it alone both return if `deliver` fails. */
  async send<Result>(deliver: (message: Message, choices: Choices) => Promise<Result>): Promise<Result> {
    const chosen = this.choices.get();
    const { model, effort, worktree } = chosen;
    const lasting = this.recipient.threadId ? {} : { model, effort, worktree };
    this.input.history.add(this.draft.field.text);
    this.choices.set(lasting);
    try {
      return await this.draft.send((message) => deliver(message, chosen));
    } catch (error) {
      if (this.choices.get() === lasting) this.choices.set(chosen);
      throw error;
    }
  }

  #compose(input: Input): void {
    if (this.input.intercept(input)) return;
    const close = (isAccepted: boolean) => (isAccepted ? this.#submit() : this.#page.close());
    const work = press({ close }, input, ENTRY) || press<TaskComposer>(this, input, this.commands);
    if (work) this.#page.notices.attempt(work);
    else this.input.handle(input);
  }

  /** A draft that would be refused stays as it is, with the keys. */
  async #submit(): Promise<unknown> {
    const { field } = this.draft;
    const [images, rest] = splitImages(field.text);
    const call = parseSlash(rest, this.commands);
    if (!call) return this.#hand(field.text);
    const { name, argument, command } = call;
    if (!command) {
      const known = Object.values(this.commands).map(({ slash }) => `/${slash}`);
      const remedy = `This page has ${known.join(', ')}; a space in front sends it as text.`;
      throw new CodexyError('no_command', `There is no command /${name} here.`, remedy);
    }
    if (argument && (command === MESSAGE.plan || command === NEW_TASK.worktree)) {
      this.choices.patch(command === MESSAGE.plan ? { planning: true } : { worktree: true });
      field.set(images + argument);
      return this.#hand(field.text);
    }
    // The images were attached for the message.
    field.set(images);
    try {
      return await command.run(this, argument, 0);
    } catch (error) {
      field.restore(rest);
      throw error;
    }
  }

  #hand(draft: string): unknown {
    const { text, images } = unpack(draft);
    if (text.trim()) checkMessage(text);
    for (const image of images) checkImage(image);
    this.#page.close();
    return this.#page.send();
  }
}
