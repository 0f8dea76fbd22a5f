import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, messageOf } from '../../base/errors.ts';
import { shortenPath } from '../../base/paths.ts';
import { Store } from '../../base/store.ts';
import { oneLine } from '../../base/text.ts';
import type { InputOf } from '../../bridge/host.ts';
import { safeLine } from '../../terminal/safe-text.ts';
import type { Decision } from '../../thread/model.ts';
import { isRunning, type Task, type TaskDetails } from '../../thread/task.ts';
import type { Needs, TaskPage } from '../chat/context.ts';
import { TextField } from '../field/text-field.ts';
import { Help } from '../kit/help.tsx';
import { TaskBrowser } from '../tasks/browser.ts';
import { nameOf } from '../tasks/labels.ts';
import { ApprovalGuard } from './approval-guard.ts';
import { type MessageDraft, MessageDrafts } from './message-drafts.ts';
import { Removals } from './removals.ts';
import { type Choices, TaskComposer } from './task-composer.ts';
import { TaskStarts } from './task-starts.ts';

/** How long leaving waits for the engine to take what the user asked for. */
const FINISH_MS = 5000;

export type AgentsExit = { threadId: string } | TaskPage | { trajectory: string } | 'new' | 'back' | 'quit';

/** One stay on the page, between two chats. */
export interface Visit {
  /** For a new task. */
  readonly settings: InputOf<'startTask'>['settings'] & { readonly worktree?: boolean };
  readonly canGoBack: boolean;
  leave(exit: AgentsExit): void;
  readonly lend: Needs<'visit'>['visit'];
}

/** A text field that has the keys. */
export type Entry = { readonly label: string; readonly placeholder: string } & (
  | { readonly kind: 'message'; readonly composer: TaskComposer }
  | { readonly kind: 'name' | 'search'; readonly field: TextField; accept?(): unknown }
);

/** The state of the agents page, and what can be done to a task from it. It knows nothing of the terminal. */
export class Agents extends TaskBrowser {
  readonly help = new Help();
  readonly approvals = new ApprovalGuard();
  readonly removals = new Removals(this);
  readonly drafts = new MessageDrafts(this.surface.env, (problem) => this.notices.say('error', problem));
  /** Of the tasks that have been in view. */
  readonly details = new Store<Readonly<Record<string, TaskDetails>>>({});
  readonly starts = new TaskStarts(this);
  /** Replaced whenever a composer may look different. */
  readonly writing = new Store({});
  visit!: Visit;
  entry: Entry | undefined;
  readonly #composers = new WeakMap<MessageDraft, TaskComposer>();
  /** By subject. They outlast a draft, which is let go when the page is left. */
  readonly #choices = new Map<string, Store<Choices>>();
  readonly #askedVersions = new Map<string, string>();

  get task(): Task | undefined {
    return this.list.current?.task;
  }

  showFolder(path: string): string {
    return safeLine(shortenPath(path, this.surface.env));
  }

  /** What is known so far. It asks again when the task has changed. */
  detailsOf({ id, updatedAt, status, archived }: Task): TaskDetails {
    const version = `${updatedAt} ${status} ${archived}`;
    if (this.#askedVersions.get(id) !== version) {
      this.#askedVersions.set(id, version);
      this.notices.attempt(
        this.board.call('taskDetails', { threadId: id }).then((known) => this.details.patch({ [id]: known })),
      );
    }
    return this.details.get()[id] ?? { missing: false };
  }

  async refresh(): Promise<void> {
    await this.board.call('refreshTasks');
    this.#askedVersions.clear();
    this.details.set({ ...this.details.get() });
  }

  /** Work that fails may have done a part, so the list is read again either way, unless that would wait on a silent server. */
  async synced<Result>(work: Promise<Result>): Promise<Result> {
    if ((await work.then(() => '', codeOf)) !== 'server_silent') await this.board.call('syncTasks');
    return work;
  }

  /** Puts the cursor on a task once it has been made. */
  async reveal(made: Promise<string>, news: string): Promise<void> {
    await made.then(this.list.selectLater());
    this.notices.say('done', news);
  }

  writeNewTask(): void {
    const { worktree, ...settings } = this.visit.settings;
    const composer = this.#composerFor(settings, { model: settings.model, worktree }, async () => {
      if (!composer.draft.field.text.trim()) return this.visit.leave('new');
      this.find('');
      this.list.show({ filter: 'all' });
      const select = this.list.selectLater();
      const { worktree: isApart, attempts } = composer.choices.get();
      const work = composer
        .send((message, choices) => this.starts.start(message, settings, choices))
        .then(({ threadId, news }) => {
          select(threadId);
          this.notices.say('done', news);
        });
      // A set-up command may take minutes, which leaving the page does not wait for.
      if (isApart || attempts) work.catch((error) => this.notices.say('error', messageOf(error)));
      else await work;
    });
    const label = `New task in ${this.showFolder(settings.cwd)}`;
    const placeholder = 'What should Codex do? @ for files, / for the model and attempts';
    this.entry = { kind: 'message', label, placeholder, composer };
  }

  writeReply(task: Task): void {
    const { id: threadId, cwd } = task;
    const composer = this.#composerFor({ cwd, threadId }, {}, async () => {
      if (!composer.draft.field.text.trim()) return;
      await composer.send((message, mode) => this.board.call('replyToTask', { ...message, mode, threadId }));
      this.notices.say('done', `Sent to ${nameOf([task])}`);
    });
    const placeholder = 'Your message; it steers a turn that is running';
    this.entry = { kind: 'message', label: `Reply to ${nameOf([task])}`, placeholder, composer };
  }

  #composerFor(
    { cwd, threadId }: { cwd: string; threadId?: string },
    first: Choices,
    send: () => unknown,
  ): TaskComposer {
    const subject = threadId ?? cwd;
    const draft = this.drafts.on(subject);
    const known = this.#composers.get(draft);
    if (known) return known;
    const { board, notices } = this;
    const { env, tty } = this.surface;
    const changed = () => this.writing.set({});
    const close = () => {
      this.entry = undefined;
    };
    const choices = this.#choices.get(subject) ?? new Store(first);
    if (!this.#choices.has(subject)) choices.subscribe(changed);
    const composer = new TaskComposer(
      { board, notices, env, tty, visit: (other) => this.visit.lend(other), changed, close, send },
      draft,
      { cwd, threadId, choices },
    );
    this.#choices.set(subject, choices);
    this.#composers.set(draft, composer);
    return composer;
  }

  writeName(task: Task): void {
    const field = new TextField(task.name ?? '');
    const accept = () => {
      const name = oneLine(field.text);
      return name && name !== task.name && this.synced(this.board.call('renameThread', { threadId: task.id, name }));
    };
    this.entry = { kind: 'name', label: `Rename ${nameOf([task])}`, placeholder: 'A new name', field, accept };
  }

  writeSearch(): void {
    const field = new TextField(this.list.options.get().query);
    this.entry = { kind: 'search', label: 'Search', placeholder: 'Words of a title, a folder or a message', field };
  }

  async pin(): Promise<void> {
    const { targets } = this.list;
    const pinned = targets.some((target) => !target.pinned);
    this.list.marked.clear();
    await this.synced(Promise.all(targets.map(({ id }) => this.board.call('pinThread', { threadId: id, pinned }))));
  }

  async stop(): Promise<void> {
    const { board, list, notices } = this;
    if (list.displaced) return;
    // A held thread is passed on too, so that the user hears why it cannot be stopped from here.
    const running = list.targets.filter(({ status }) => isRunning(status) || status === 'held');
    list.marked.clear();
    if (running.length === 0) return notices.say('info', 'There is no running turn to stop.');
    await Promise.all(running.map(({ id }) => board.call('stopTask', { threadId: id })));
    notices.say('done', `Stopped ${nameOf(running)}`);
  }

  /** `toChat` says how to get to where all of it can be read. */
  async answer({ id, approval, status }: Task, decision: Decision | undefined, toChat: string): Promise<void> {
    const { board, approvals, notices } = this;
    if (approval ? approval.subject.kind === 'form' : status === 'needs-you') return notices.say('info', toChat);
    if (!approval || !decision || !approval.decisions.includes(decision)) return;
    const verdict = approvals.verdict(approval);
    if (verdict === 'not-shown') return notices.say('info', `Not answered. ${toChat}`);
    if (verdict === 'too-soon') return notices.say('info', 'Not answered: this has only just appeared. Press again.');
    approvals.shown(undefined);
    await board.call('answerTask', { threadId: id, approvalId: approval.id, decision });
  }

  /** Waits a while for the work that was begun. */
  async finish(): Promise<void> {
    await Promise.race([this.notices.finish(), sleep(FINISH_MS, undefined, { ref: false })]);
  }

  /** A task whose worktree is still being set up is not started, and stays a draft. */
  async close(): Promise<void> {
    this.notices.attempt(this.starts.cancel());
    await this.finish();
    this.board.close();
  }

  back(): void {
    const { list, visit } = this;
    const { query, tab, filter } = list.options.get();
    if (list.marked.size > 0) list.marked.clear();
    else if (query) this.find('');
    else if (tab !== 'tasks') list.show({ tab: 'tasks' });
    else if (visit.canGoBack) visit.leave('back');
    else if (filter !== 'all') list.show({ filter: 'all' });
  }
}
