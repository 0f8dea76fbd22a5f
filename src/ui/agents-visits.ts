import { messageOf } from '../base/errors.ts';
import type { Host } from '../bridge/host.ts';
import type { Agents } from './agents/agents.ts';
import type { Destination } from './chat/context.ts';
import type { Surface } from './surface.ts';
import { showTaskPage, showTrajectory } from './task-pages.ts';
import type { WindowOptions } from './window-options.ts';

/** A window's visits to the agents page, which is as the user left it when they come back from a chat. */
export class AgentsVisits {
  readonly #home: Surface;
  readonly #options: WindowOptions;
  readonly #surfaceOn: (host: Host) => Surface;
  #page: Agents | undefined;

  constructor(home: Surface, options: WindowOptions, surfaceOn: (host: Host) => Surface) {
    this.#home = home;
    this.#options = options;
    this.#surfaceOn = surfaceOn;
  }

  /** Missing before the first visit. */
  get notices(): Agents['notices'] | undefined {
    return this.#page?.notices;
  }

  /** Lasts until the user goes to a chat or quits. `from` is the chat that they came from, with its task if it has one. */
  async show(from?: { readonly taskId?: string }): Promise<Destination> {
    const [{ AllHosts }, { Agents }, { runAgents }, others = []] = await Promise.all([
      import('./tasks/all-hosts.ts'),
      import('./agents/agents.ts'),
      import('./agents/agents-page.tsx'),
      this.#page ? [] : this.#options.otherHosts?.(),
    ]);
    const { host: home, env } = this.#home;
    const page = this.#page ?? new Agents(new AllHosts(home, await home.watch('tasks'), others, env), this.#home);
    this.#page = page;
    const { settings, folder: cwd, worktree } = this.#options;
    const visit = { settings: { ...settings, cwd, worktree }, canGoBack: from !== undefined };
    if (from?.taskId) page.list.select(from.taskId);
    for (;;) {
      const exit = await runAgents(this.#home, page, visit);
      const fail = (error: unknown) => page.notices.say('error', messageOf(error));
      if (exit === 'new') return { host: home };
      if (typeof exit === 'string') return exit;
      if ('host' in exit) {
        // Its folder is known only once it has answered.
        if (await exit.host.call('findFolder', { path: '~' }).catch(fail)) return exit;
        continue;
      }
      const { host, threadId } = page.hosts.locate('trajectory' in exit ? exit.trajectory : exit.threadId);
      const surface = this.#surfaceOn(host);
      // A host that is down must not take the window with it.
      const show = async (): Promise<Destination> => {
        if (host.far) await host.call('findThread', { thread: threadId });
        if (!('trajectory' in exit)) return showTaskPage(surface, { page: 'chat', ...exit, threadId });
        await showTrajectory(surface, { thread: threadId, canGoBack: true });
        return 'back';
      };
      const next = await show().catch(fail);
      if (next && next !== 'back') return next;
    }
  }

  async close(): Promise<void> {
    await this.#page?.close();
  }
}
