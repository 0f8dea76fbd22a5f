import { Store } from '../../base/store.ts';
import { count } from '../../base/text.ts';
import type { Host, OutputOf } from '../../bridge/host.ts';
import type { Input } from '../../terminal/input.ts';
import { TextField } from '../field/text-field.ts';
import { commands, press } from '../kit/commands.ts';
import { type Notice, Notices } from '../kit/notices.ts';
import { nearestIndex } from '../kit/scroll.ts';

/** `chat` is for a task that has been asked to resolve its conflicts. */
export type LandExit = 'back' | 'chat';

export const LAND = commands<Landing>()({
  land: {
    keys: ['enter'],
    help: 'Commit on the base branch',
    hint: 'land',
    when: ({ isOpen }) => isOpen,
    run: (page) => page.commit(false),
  },
  resolve: {
    keys: ['ctrl+r'],
    help: 'Merge the base into the worktree, and ask the task to resolve the conflicts',
    hint: 'have the task resolve it',
    when: ({ hasConflicts }) => hasConflicts,
    run: (page) => page.resolve(),
  },
  keepBranch: {
    keys: ['ctrl+o'],
    help: 'Commit on the task’s own branch instead, for a pull request',
    hint: 'keep the branch',
    when: ({ isOpen }) => isOpen,
    run: (page) => page.commit(true),
  },
  up: { keys: ['pageup'], help: 'Scroll the files up', run: (page) => page.scroll(-1) },
  down: {
    keys: ['pagedown'],
    help: 'Scroll them down',
    hint: (page) => page.hasMore && 'more files',
    run: (page) => page.scroll(1),
  },
  back: { keys: ['escape', 'ctrl+c'], help: 'Go back', hint: 'back', run: ({ leave }) => leave('back') },
});

/** The messages that were typed in this window and have not been committed, by thread. */
const typed = new Map<string, string>();

/** The preview of a task's landing, and its commit message. */
export class Landing {
  readonly state = new Store<{ plan?: OutputOf<'land'>; doing?: string }>({});
  readonly notices = new Notices();
  readonly message: TextField;
  readonly list = { index: 0, window: { top: 0, size: 1 } };
  readonly leave: (exit: LandExit) => void;
  readonly #host: Host;
  readonly #thread: string;

  constructor(host: Host, thread: string, leave: (exit: LandExit) => void) {
    this.#host = host;
    this.#thread = thread;
    this.leave = leave;
    this.message = new TextField(typed.get(thread));
  }

  /** Whether there is something to commit. */
  get isOpen(): boolean {
    const { plan, doing } = this.state.get();
    return !doing && plan !== undefined && !plan.commit && plan.files.length > 0;
  }

  get hasConflicts(): boolean {
    const { plan, doing } = this.state.get();
    return !doing && Boolean(plan?.conflicts.length);
  }

  get hasMore(): boolean {
    return this.list.window.top + this.list.window.size + 1 < (this.state.get().plan?.files.length ?? 0);
  }

  get standing(): Notice | undefined {
    const { plan } = this.state.get();
    if (!plan) return undefined;
    const { landed, commit, conflicts, inTheWay, files, worktree, warnings } = plan;
    if (commit)
      return {
        level: 'done',
        text: `${landed ? `Landed on ${worktree.base}` : `Committed on ${worktree.branch}`} as ${commit.slice(0, 7)}. Nothing was pushed.`,
      };
    if (conflicts.length > 0)
      return {
        level: 'error',
        text: `It conflicts with ${worktree.base} in ${count(conflicts.length, 'file')}, so it cannot land. Nothing was changed.`,
      };
    if (inTheWay.length > 0)
      return { level: 'error', text: 'Your own changes are in the way. Commit them, or move them away, first.' };
    return {
      level: 'info',
      text: [
        ...warnings,
        files.length > 0 ? `One commit on ${worktree.base}, with this message:` : 'There is nothing to land.',
      ].join(' '),
    };
  }

  handle(input: Input): void {
    if (press(this, input, LAND) || !this.isOpen) return;
    this.notices.clear();
    if (this.message.handle(input)) typed.set(this.#thread, this.message.text);
  }

  preview(): void {
    this.#work('Merging…', async () => {
      const plan = await this.#host.call('land', { thread: this.#thread });
      if (!this.message.text) this.message.set(plan.message);
      this.state.patch({ plan });
    });
  }

  commit(keepBranch: boolean): void {
    this.#work('Committing, with your hooks…', async () => {
      const plan = await this.#host.call('land', {
        thread: this.#thread,
        message: this.message.text,
        keepBranch,
        tree: this.state.get().plan?.tree,
        yes: true,
      });
      if (plan.commit) typed.delete(this.#thread);
      this.state.patch({ plan });
    });
  }

  resolve(): void {
    this.#work('Asking the task…', async () => {
      const text = await this.#host.call('markConflicts', { thread: this.#thread });
      const tasks = await this.#host.watch('tasks');
      await tasks.call('replyToTask', { threadId: this.#thread, text }).finally(tasks.close);
      this.leave('chat');
    });
  }

  scroll(pages: number): void {
    const { top, size } = this.list.window;
    this.list.index = nearestIndex(top + (pages > 0 ? 2 * size : -size), this.state.get().plan?.files.length ?? 0);
  }

  #work(doing: string, work: () => Promise<void>): void {
    this.notices.clear();
    this.state.patch({ doing });
    this.notices.attempt(work().finally(() => this.state.patch({ doing: undefined })));
  }
}
