import { randomUUID } from 'node:crypto';
import { CodexyError, codeOf, messageOf } from '../../base/errors.ts';
import { Store } from '../../base/store.ts';
import type { InputOf, OutputOf, TasksFeed } from '../../bridge/host.ts';
import type { Message } from '../../thread/message.ts';
import type { Notices } from '../kit/notices.ts';
import type { Choices } from './task-composer.ts';

const TRUST_MEANS = 'Its own Codex settings, hooks and rules then take effect, and they can run commands.';

/** With the other machine that it is for. */
type Settings = InputOf<'startTask'>['settings'] & { readonly host?: string };

interface Page {
  readonly hosts: { on(host: string | undefined): TasksFeed };
  readonly notices: Notices;
  showFolder(path: string, host?: string): string;
}

/** One task in a worktree, as far as it has come. */
interface Attempt {
  readonly model?: string;
  made?: OutputOf<'createWorktree'>;
  threadId?: string;
}

interface Batch {
  readonly id?: string;
  readonly attempts: readonly Attempt[];
}

export interface Started {
  /** Of the first attempt. */
  readonly threadId: string;
  readonly news: string;
}

/** Starts a task in its folder or in a worktree, or several attempts at it. */
export class TaskStarts {
  /** The prompt of each task whose worktree is being made. */
  readonly preparing = new Store<readonly { readonly prompt: string }[]>([]);
  readonly #page: Page;
  readonly #cancelled = new AbortController();
  readonly #running = new Set<Promise<unknown>>();
  /** Those that failed in part. The same request again does only what is left, in the worktrees that were made. */
  readonly #unfinished = new Map<string, Batch>();

  constructor(page: Page) {
    this.#page = page;
  }

  async start(message: Message, settings: Settings, choices: Choices): Promise<Started> {
    if (!choices.worktree && !choices.attempts)
      return { threadId: await this.#startIn(message, settings, choices), news: 'Started the task' };
    const work = this.#startApart(message, settings, choices);
    this.#running.add(work);
    return work.finally(() => this.#running.delete(work));
  }

  /** Ends the set-up commands, and waits until their worktrees are gone. */
  async cancel(): Promise<void> {
    this.#cancelled.abort();
    await Promise.allSettled(this.#running);
  }

  async #startApart(message: Message, settings: Settings, choices: Choices): Promise<Started> {
    const { cwd, host } = settings;
    await this.#withTrust(host, (board, trusted) => board.call('trustFolder', { cwd, trusted }));
    const key = JSON.stringify([message, choices.attempts, cwd, host]);
    const batch: Batch = this.#unfinished.get(key) ?? {
      id: choices.attempts && randomUUID(),
      attempts: (choices.attempts ?? [{}]).map((attempt) => ({ ...attempt })),
    };
    this.#unfinished.delete(key);
    const run = async (attempt: Attempt) => {
      attempt.made ??= await this.#makeWorktree({ cwd, prompt: message.text, attempts: batch.id }, host);
      // An effort belongs to the model that it was chosen for.
      const own = attempt.model ? { model: attempt.model, planning: choices.planning } : choices;
      attempt.threadId ??= await this.#startIn(message, { ...settings, cwd: attempt.made.cwd }, own);
    };
    const failure = (await Promise.allSettled(batch.attempts.map(run))).find((end) => end.status === 'rejected');
    const { length } = batch.attempts;
    const started = batch.attempts.flatMap(({ threadId }) => threadId ?? []);
    if (failure) {
      this.#unfinished.set(key, batch);
      if (started.length === 0) throw failure.reason;
      const problem = `Started ${started.length} of ${length} attempts; sending the draft again starts the rest.`;
      throw new CodexyError(codeOf(failure.reason) ?? 'attempt_failed', problem, messageOf(failure.reason));
    }
    const warnings = new Set(batch.attempts.flatMap(({ made }) => made?.warnings ?? []));
    const what = batch.id ? `${length} attempts` : `the task on ${batch.attempts[0]?.made?.worktree.branch}`;
    return { threadId: started[0] ?? '', news: [`Started ${what}`, ...warnings].join('\n') };
  }

  async #makeWorktree(request: InputOf<'createWorktree'> & { prompt: string }, host?: string) {
    this.preparing.set([...this.preparing.get(), request]);
    try {
      return await this.#page.hosts.on(host).call('createWorktree', request, { signal: this.#cancelled.signal });
    } finally {
      this.preparing.set(this.preparing.get().filter((one) => one !== request));
    }
  }

  async #startIn(
    message: Message,
    { host, ...given }: Settings,
    { model, effort, planning }: Choices,
  ): Promise<string> {
    const settings = { ...given, model: model ?? given.model };
    const { threadId = '' } = await this.#withTrust(host, (board, trusted) =>
      board.call('startTask', { ...message, settings, mode: { effort, planning }, trusted }),
    );
    return threadId;
  }

  async #withTrust<Result extends { askTrust?: string }>(
    host: string | undefined,
    call: (board: TasksFeed, trusted?: string) => Promise<Result>,
  ): Promise<Result> {
    const board = this.#page.hosts.on(host);
    let result = await call(board);
    while (result.askTrust) {
      const question = `Do you trust ${this.#page.showFolder(result.askTrust, host)}? ${TRUST_MEANS}`;
      if (!(await this.#page.notices.ask(question, 'trust it and start')))
        throw new CodexyError('trust_undecided', 'No thread was started.', 'Say first whether you trust the folder.');
      result = await call(board, result.askTrust);
    }
    return result;
  }
}
