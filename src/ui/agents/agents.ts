import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../../base/errors.ts';
import { shortenPath } from '../../base/paths.ts';
import { Store } from '../../base/store.ts';
import { oneLine } from '../../base/text.ts';
import { safeLine } from '../../terminal/safe-text.ts';
import type { Decision } from '../../thread/model.ts';
import { isRunning, type Task, type TaskDetails } from '../../thread/task.ts';
import { TextField } from '../field/text-field.ts';
import { Help } from '../kit/help.tsx';
import { homeEnv, type Surface, surfaceOn } from '../surface.ts';
import type { AllHosts } from '../tasks/all-hosts.ts';
import { TaskBrowser } from '../tasks/browser.ts';
import { nameOf } from '../tasks/labels.ts';
import { ApprovalGuard } from './approval-guard.ts';
import { Composers } from './composers.ts';
import { MessageDrafts } from './message-drafts.ts';
import { Removals } from './removals.ts';
import { TaskStarts } from './task-starts.ts';
import type { AgentsExit, Entry, Visit } from './visit.ts';

/** How long leaving waits for the engine to take what the user asked for. */
const FINISH_MS = 5000;

/** The state of the agents page, and what can be done to a task from it. It knows nothing of the terminal. */
export class Agents extends TaskBrowser {
  readonly hosts: AllHosts;
  readonly help = new Help();
  readonly approvals = new ApprovalGuard();
  readonly removals = new Removals(this);
  readonly drafts = new MessageDrafts(this.surface.env, (problem) => this.notices.say('error', problem));
  /** Of the tasks that have been in view. */
  readonly details = new Store<Readonly<Record<string, TaskDetails>>>({});
  readonly starts = new TaskStarts(this);
  readonly composers: Composers = new Composers(this);
  /** Replaced whenever a composer may look different. */
  readonly writing = new Store({});
  visit!: Visit;
  entry: Entry | undefined;
  readonly #askedVersions = new Map<string, string>();

  constructor(hosts: AllHosts, surface: Surface) {
    super(hosts.board, surface);
    this.hosts = hosts;
  }

  get task(): Task | undefined {
    return this.list.current?.task;
  }

  /** The other machine that the list is narrowed to. */
  get shownHost(): string | undefined {
    return this.list.options.get().host ?? undefined;
  }

  override surfaceOf({ host }: Task): Surface {
    return host ? surfaceOn(this.surface, this.hosts.hostNamed(host)) : this.surface;
  }

  showFolder(path: string, host?: string): string {
    const short = shortenPath(path, homeEnv(this.hosts.hostNamed(host), this.surface.env));
    return safeLine(host ? `${host}:${short}` : short);
  }

  problemOf(host: string | undefined): string {
    const { problem } = this.hosts.states.get().find(({ name }) => name === host) ?? {};
    if (!problem) return 'Connecting…';
    const asks = problem.code === 'host_needs_prompt' ? `Refresh to let ssh ask. ` : '';
    return problem.code.startsWith('host_') ? asks + problem.message : `${host}: ${problem.message}`;
  }

  cycleHost(): void {
    const hosts = [undefined, null, ...this.hosts.states.get().map(({ name }) => name)];
    this.list.show({ host: hosts[hosts.indexOf(this.list.options.get().host) + 1] });
  }

  /** As `refresh`, but ssh gets the terminal where it has something to ask. */
  async reconnect(): Promise<void> {
    const asking = this.hosts.needingPrompt;
    if (asking.length > 0)
      await this.visit.lend(() =>
        this.surface.tty.lend(async () => {
          for (const host of asking) await host.connect(true).catch(() => {});
        }),
      );
    await this.refresh();
  }

  newChat(name: string | undefined, cwd?: string): AgentsExit {
    return name ? { host: this.hosts.hostNamed(name), cwd } : 'new';
  }

  /** What is known so far. It asks again when the task has changed, but never dials a host that is down. */
  detailsOf({ id, updatedAt, status, archived, isStale }: Task): TaskDetails {
    const version = `${updatedAt} ${status} ${archived}`;
    if (!isStale && this.#askedVersions.get(id) !== version) {
      this.#askedVersions.set(id, version);
      const asking = this.board
        .call('taskDetails', { threadId: id })
        .then((known) => this.details.patch({ [id]: known }));
      // A host that is down says so itself.
      this.notices.attempt(asking.catch((error) => codeOf(error)?.startsWith('host_') || Promise.reject(error)));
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
    const { query, tab, filter, host } = list.options.get();
    if (list.marked.size > 0) list.marked.clear();
    else if (query) this.find('');
    else if (tab !== 'tasks') list.show({ tab: 'tasks' });
    else if (host !== undefined) list.show({ host: undefined });
    else if (visit.canGoBack) visit.leave('back');
    else if (filter !== 'all') list.show({ filter: 'all' });
  }
}
