import { CodexyError, codeOf } from '../../base/errors.ts';
import { shortenPath } from '../../base/paths.ts';
import { Store } from '../../base/store.ts';
import { oneLine } from '../../base/text.ts';
import type { InputOf } from '../../bridge/host.ts';
import { safeLine } from '../../terminal/safe-text.ts';
import type { Message } from '../../thread/message.ts';
import type { Decision } from '../../thread/model.ts';
import { isRunning, type Task, type TaskDetails } from '../../thread/task.ts';
import { TextField } from '../field/text-field.ts';
import { Help } from '../kit/help.tsx';
import { TaskBrowser } from '../tasks/browser.ts';
import { nameOf } from '../tasks/labels.ts';
import { ApprovalGuard } from './approval-guard.ts';
import { MessageDrafts } from './message-drafts.ts';
import { Removals } from './removals.ts';

const TRUST_MEANS = 'Its own Codex settings, hooks and rules then take effect, and they can run commands.';

export type AgentsExit = { threadId: string } | { trajectory: string } | 'new' | 'back' | 'quit';

/** One stay on the page, between two chats. */
export interface Visit {
  /** For a new task. */
  readonly settings: InputOf<'startTask'>['settings'];
  readonly canGoBack: boolean;
  leave(exit: AgentsExit): void;
}

/** A text field that has the keys. */
export interface Entry {
  readonly kind: 'message' | 'name' | 'search';
  readonly label: string;
  readonly placeholder: string;
  readonly field: TextField;
  accept?(): unknown;
}

/** The state of the agents page, and what can be done to a task from it. It knows nothing of the terminal. */
export class Agents extends TaskBrowser {
  readonly help = new Help();
  readonly approvals = new ApprovalGuard();
  readonly removals = new Removals(this);
  readonly drafts = new MessageDrafts(this.surface.env, (problem) => this.notices.say('error', problem));
  /** Of the tasks that have been in view. */
  readonly details = new Store<Readonly<Record<string, TaskDetails>>>({});
  visit!: Visit;
  entry: Entry | undefined;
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
    const { settings, leave } = this.visit;
    const draft = this.drafts.on(settings.cwd);
    const start = async (message: Message, trusted?: string): Promise<string> => {
      const { threadId, askTrust = '' } = await this.board.call('startTask', { ...message, settings, trusted });
      if (threadId) return threadId;
      const question = `Do you trust ${this.showFolder(askTrust)}? ${TRUST_MEANS}`;
      if (await this.notices.ask(question, 'trust it and start')) return start(message, askTrust);
      throw new CodexyError('trust_undecided', 'No thread was started.', 'Say first whether you trust the folder.');
    };
    const accept = () => {
      if (!draft.field.text.trim()) return leave('new');
      this.find('');
      this.list.show({ filter: 'all' });
      return this.reveal(draft.send(start), 'Started the task');
    };
    const label = `New task in ${this.showFolder(settings.cwd)}`;
    this.entry = { kind: 'message', label, placeholder: 'What should Codex do?', field: draft.field, accept };
  }

  writeReply(task: Task): void {
    const draft = this.drafts.on(task.id);
    const accept = async () => {
      if (!draft.field.text.trim()) return;
      await draft.send((message) => this.board.call('replyToTask', { ...message, threadId: task.id }));
      this.notices.say('done', `Sent to ${nameOf([task])}`);
    };
    const placeholder = 'Your message; it steers a turn that is running';
    this.entry = { kind: 'message', label: `Reply to ${nameOf([task])}`, placeholder, field: draft.field, accept };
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
