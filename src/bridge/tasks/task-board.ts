import { CodexyError, codeOf } from '../../base/errors.ts';
import { needFolder } from '../../base/files.ts';
import { resolvePath } from '../../base/paths.ts';
import type { Installation } from '../../codex/installation.ts';
import { locateRollout, readRolloutHead } from '../../codex/rollouts/files.ts';
import type { ThreadTarget } from '../../codex/rpc/open-thread.ts';
import type { ThreadSettings } from '../../codex/rpc/thread-settings.ts';
import { firstLine } from '../../thread/activity.ts';
import type { Attachments } from '../../thread/message.ts';
import type { Decision } from '../../thread/model.ts';
import { isRunning, type TaskDetails } from '../../thread/task.ts';
import type { Conversation } from '../conversation.ts';
import { checkMessage } from '../message.ts';
import type { PreviewState } from './preview.ts';
import { StoredTasks } from './stored-tasks.ts';
import type { BoardState } from './task-feed.ts';

export type { BoardState, PreviewState };

interface Removal {
  /** Without it, a task that is running is refused with the code `would_stop`. */
  readonly stopRunning?: boolean;
}

interface Sending extends Attachments {
  /** Asked about a folder that has no answer yet. After a no, nothing is started or stored. */
  trusts?(folder: string): Promise<boolean>;
}

/** Every task of a home, live, and what can be done to one. An action has updated `state` when it settles. */
export class TaskBoard extends StoredTasks {
  readonly #forNewTasks: ThreadSettings;
  readonly #details = new Map<string, { version: string; details: TaskDetails }>();

  /** Fills in the first rows. Nothing else is read, and nothing heavy is loaded, before `start`. */
  constructor(installation: Installation, forNewTasks: ThreadSettings = {}) {
    super(installation);
    this.#forNewTasks = forNewTasks;
  }

  /** Loads the rest and follows the server, starting one if need be. A failure shows in `state`, not as a rejection. */
  start(): Promise<void> {
    return this.refresh();
  }

  /** Reads everything again, reconnects when offline, and lets the bin expire what is due. */
  async refresh(): Promise<void> {
    await this.feed.refresh();
    this.#details.clear();
  }

  details(id: string): TaskDetails {
    const entry = this.feed.rows.entryOf(id);
    if (!entry) return NO_DETAILS;
    const isLoaded = this.feed.watch?.statuses.has(id) ?? false;
    const version = `${entry.path} ${entry.updatedAt} ${isLoaded}`;
    const known = this.#details.get(id);
    if (known?.version === version) return known.details;
    const path = locateRollout(entry.path);
    // A subagent that was given its parent's history names it in the same way.
    const forkOf = path && !entry.parentId ? readRolloutHead(path)?.forkedFromId : undefined;
    const details = { missing: !path && !isLoaded, forkOf };
    this.#details.set(id, { version, details });
    return details;
  }

  async startTask(cwd: string, text: string, sending: Sending = {}): Promise<string> {
    const folder = needFolder(resolvePath(cwd, this.installation.env));
    return this.#send({ ...this.#forNewTasks, cwd: folder }, text, sending);
  }

  /** Steers the running turn, or starts one. If it rejects, the text is still the caller's to keep. */
  async reply(id: string, text: string, attachments: Attachments = {}): Promise<void> {
    await this.#send({ threadId: id }, text, attachments);
  }

  async answer(id: string, approvalId: string, decision: Decision): Promise<void> {
    const isOpen = this.feed.watch?.follower.answer(id, approvalId, decision);
    if (!isOpen) throw new CodexyError('approval_gone', 'That request is no longer open.', 'Look at the task again.');
    await (decision === 'cancel' ? this.stop(id) : this.feed.settle(id));
  }

  /** Stops the running turn and its commands. A task that is at rest is left alone. */
  async stop(id: string): Promise<void> {
    const run = this.feed.runs.byThread.get(id);
    if (run?.status === 'working') {
      await this.#act(async () => (await import('../runs/runs.ts')).cancelRun(this.installation, run.runId));
      return;
    }
    const status = (await this.feed.connect()).statuses.get(id);
    if (this.feed.rows.taskOf(id)?.status === 'held')
      throw new CodexyError('thread_held', 'Another Codex process has this task open.', 'Stop it there.');
    if (isRunning(status))
      await this.#converse({ threadId: id }, async (conversation) => {
        await conversation.connect();
        await conversation.interrupt();
      });
  }

  async rename(id: string, name: string): Promise<void> {
    if (!name.trim()) throw new CodexyError('empty_name', 'The name is empty.', 'Write a name.');
    await this.#act(async () => (await this.feed.connect()).rename(id, name.trim()));
  }

  async pin(id: string, pinned: boolean): Promise<void> {
    await this.#act(async () => (await this.#stored(id)).pin(id, pinned));
  }

  fork(id: string): Promise<string> {
    return this.#act(async () => (await this.#stored(id)).fork(id));
  }

  async moveToBin(id: string, options: Removal = {}): Promise<void> {
    await this.#act(() => this.feed.bin.put(id, options));
  }

  async restore(id: string): Promise<void> {
    await this.#act(() => this.feed.bin.restore(id));
  }

  async deleteForGood(id: string): Promise<void> {
    await this.#act(() => this.feed.bin.delete(id));
  }

  async archive(id: string, options: Removal = {}): Promise<void> {
    await this.#act(async () => (await import('../bin/archive.ts')).archiveThread(this.installation, id, options));
  }

  async unarchive(id: string): Promise<void> {
    await this.#act(async () => (await import('../bin/archive.ts')).unarchiveThread(this.installation, id));
  }

  /** An action that fails may have done part of its work, so the list is read again either way. */
  async #act<Result>(work: () => Promise<Result>, threadId?: () => string | undefined): Promise<Result> {
    let isSilent = false;
    try {
      return await work();
    } catch (error) {
      isSilent = codeOf(error) === 'server_silent';
      throw error;
    } finally {
      // Reading asks the same server, and would hold the failure back.
      if (!isSilent) await this.feed.settle(threadId?.());
    }
  }

  async #stored(id: string) {
    const watch = await this.feed.connect();
    const path = watch.entries.get(id)?.path;
    if (path && !locateRollout(path)) await watch.persist(id);
    return watch;
  }

  #send(target: ThreadTarget, text: string, { images, trusts }: Sending): Promise<string> {
    checkMessage(text);
    return this.#converse(target, async (conversation) => {
      if (trusts) conversation.firstRun.askOnlyTrust(trusts);
      await conversation.send(text, { images });
      const { id = '' } = conversation.state.get().thread;
      if (!this.feed.prompts.has(id)) this.feed.prompts.set(id, firstLine(text));
    });
  }

  async #converse(target: ThreadTarget, work: (conversation: Conversation) => Promise<void>): Promise<string> {
    const [{ Conversation }] = await Promise.all([import('../conversation.ts'), this.feed.connect()]);
    const conversation = new Conversation(this.installation, target);
    const threadId = () => conversation.state.get().thread.id;
    await this.#act(() => work(conversation).finally(() => conversation.close()), threadId);
    return threadId() ?? '';
  }
}

const NO_DETAILS: TaskDetails = { missing: false };
