import { CodexyError, messageOf } from '../../base/errors.ts';
import { Store } from '../../base/store.ts';
import { onHost, type Task } from '../../thread/task.ts';
import type { AllHosts } from '../tasks/all-hosts.ts';
import type { TaskBrowser } from '../tasks/browser.ts';
import { nameOf } from '../tasks/labels.ts';
import type { MessageDraft, MessageDrafts } from './message-drafts.ts';
import { type Choices, type Recipient, TaskComposer } from './task-composer.ts';
import type { TaskStarts } from './task-starts.ts';
import type { AgentsExit, Entry, Visit } from './visit.ts';

interface Page extends Pick<TaskBrowser, 'board' | 'list' | 'notices' | 'surface' | 'find'> {
  readonly hosts: AllHosts;
  readonly drafts: MessageDrafts;
  readonly starts: TaskStarts;
  readonly writing: Store<object>;
  readonly visit: Visit;
  entry: Entry | undefined;
  newChat(host: string | undefined, cwd?: string): AgentsExit;
  showFolder(path: string, host?: string): string;
}

/** Opens a composer on the agents page, for a new task or a reply, and sends what is written in it. */
export class Composers {
  readonly #page: Page;
  readonly #composers = new WeakMap<MessageDraft, TaskComposer>();
  /** By subject. They outlast a draft, which is let go when the page is left. */
  readonly #choices = new Map<string, Store<Choices>>();

  constructor(page: Page) {
    this.#page = page;
  }

  /** On another machine, it takes none of this one's folders. */
  async writeNewTask(host: string | undefined, folder?: string): Promise<void> {
    const { worktree, ...own } = this.#page.visit.settings;
    const { far } = this.#page.hosts.hostNamed(host);
    if (host && !far?.home) await this.#page.hosts.on(host).call('findFolder', { path: '~' });
    const there = host && { cwd: far?.folder ?? '', addDirs: undefined };
    const settings = { ...own, ...there, ...(folder && { cwd: folder }) };
    const composer = this.#composerFor({ ...settings, host }, { model: settings.model, worktree }, async () => {
      if (!composer.draft.field.text.trim()) return this.#page.visit.leave(this.#page.newChat(host, settings.cwd));
      this.#page.find('');
      const isHidden = ![undefined, host ?? null].includes(this.#page.list.options.get().host);
      this.#page.list.show({ filter: 'all', ...(isHidden && { host: undefined }) });
      const select = this.#page.list.selectLater();
      const { worktree: isApart, attempts } = composer.choices.get();
      const work = composer
        .send((message, choices) => this.#page.starts.start(message, { ...settings, host }, choices))
        .then(({ threadId, news }) => {
          select(threadId);
          this.#page.notices.say('done', news);
        });
      // A set-up command may take minutes, which leaving the page does not wait for.
      if (isApart || attempts) work.catch((error) => this.#page.notices.say('error', messageOf(error)));
      else await work;
    });
    const label = `New task in ${this.#page.showFolder(settings.cwd, host)}`;
    const placeholder = 'What should Codex do? @ for files, / for the model and attempts';
    this.#page.entry = { kind: 'message', label, placeholder, composer };
  }

  writeReply(task: Task): void {
    const { id: threadId, cwd, host } = task;
    const composer = this.#composerFor({ cwd, threadId, host }, {}, async () => {
      if (!composer.draft.field.text.trim()) return;
      await composer.send((message, mode) => this.#page.board.call('replyToTask', { ...message, mode, threadId }));
      this.#page.notices.say('done', `Sent to ${nameOf([task])}`);
    });
    const placeholder = 'Your message; it steers a turn that is running';
    this.#page.entry = { kind: 'message', label: `Reply to ${nameOf([task])}`, placeholder, composer };
  }

  #composerFor({ cwd, threadId, host }: Omit<Recipient, 'choices'>, first: Choices, send: () => unknown): TaskComposer {
    const subject = host && threadId ? threadId : onHost(threadId ?? cwd, this.#page.hosts.hostNamed(host).far?.name);
    const draft = this.#page.drafts.on(subject);
    const known = this.#composers.get(draft);
    if (known) return known;
    const { notices } = this.#page;
    const board = this.#page.hosts.on(host);
    const { env, tty } = this.#page.surface;
    const changed = () => this.#page.writing.set({});
    const close = () => {
      this.#page.entry = undefined;
    };
    const moveTo = (argument: string) => this.#moveDraft(draft, argument);
    const choices = this.#choices.get(subject) ?? new Store(first);
    if (!this.#choices.has(subject)) choices.subscribe(changed);
    const composer = new TaskComposer(
      { board, notices, env, tty, visit: (other) => this.#page.visit.lend(other), changed, close, send, moveTo },
      draft,
      { cwd, threadId, host, choices },
    );
    this.#choices.set(subject, choices);
    this.#composers.set(draft, composer);
    return composer;
  }

  /** `argument` is a host or `here`, and perhaps a folder on it. */
  async #moveDraft({ field }: MessageDraft, argument: string): Promise<void> {
    const [, name = '', path] = /^(\S*)(?:\s+(.+))?$/s.exec(argument) ?? [];
    const names = this.#page.hosts.states.get().map((state) => state.name);
    if (name !== 'here' && !names.includes(name))
      throw new CodexyError(
        'usage',
        `Write /host and one of ${['here', ...names].join(', ')}.`,
        'A folder may follow.',
      );
    const host = names.includes(name) ? name : undefined;
    const from = host ? this.#page.hosts.hostNamed(host).far?.folder : this.#page.visit.settings.cwd;
    await this.writeNewTask(host, path && (await this.#page.hosts.on(host).call('findFolder', { path, from })));
    const next = this.#page.entry?.kind === 'message' ? this.#page.entry.composer.draft.field : field;
    if (next === field || !field.text) return;
    next.restore(field.text);
    field.set('');
  }
}
