import { setImmediate } from 'node:timers/promises';
import manifest from '../../package.json' with { type: 'json' };
import { CodexyError, codeOf, messageOf } from '../base/errors.ts';
import type { Env } from '../base/paths.ts';
import type { ChatFeed, FarHost, Host, InputOf, TrajectoryFeed } from '../bridge/host.ts';
import type { EarlyComposer } from '../terminal/early-composer.ts';
import { paint } from '../terminal/style.ts';
import { Tty } from '../terminal/tty.ts';
import type { Thread } from '../thread/model.ts';
import { onHost } from '../thread/task.ts';
import type { Agents } from './agents/agents.ts';
import {
  type ChatState,
  type Destination,
  forkNotice,
  type Opening,
  openingIn,
  type TaskPage,
} from './chat/context.ts';
import { LiveDrawings } from './live-drawings.ts';
import { type Surface, surfaceOn } from './surface.ts';
import type { runTrajectory } from './trajectory/trajectory-page.tsx';

export interface WindowOptions {
  readonly env: Env;
  readonly early?: EarlyComposer;
  readonly notifications?: boolean;
  readonly transcript?: 'compact' | 'full';
  readonly editor?: string;
  readonly redrawOnResize?: boolean;
  /** Where a new thread works. */
  readonly folder: string;
  /** For the threads that are started, resumed or forked here. A task opened from the agents page keeps its own. */
  readonly settings?: Partial<InputOf<'startTask'>['settings']>;
  /** The first chat, and each task of the agents page, gets a worktree of its own. */
  readonly worktree?: boolean;
  /** Attached to the first message. */
  readonly images?: string[];
  /** Sent in the first chat. */
  readonly prompt?: string;
  /** The machines whose tasks the agents page lists too. */
  otherHosts?(): Promise<FarHost[]>;
  /** Shown at the top of each chat. */
  readonly notice?: string;
}

/** How a window comes to the stored thread that it starts on. */
export interface Start {
  readonly verb: 'resume' | 'fork' | 'review';
  /** Without it, the user picks one. */
  readonly threadId?: string;
  /** The picker starts with every folder. */
  readonly all?: boolean;
}

const TITLES = { resume: 'Resume a thread', fork: 'Fork a thread', review: 'Review a task' };

/** Between two steps, keys are echoed and the server's answers are taken up, so the link opens while the page loads. */
async function loadInSteps(): Promise<void> {
  const steps = [
    () => import('react'),
    () => import('ink'),
    () => import('../markdown/stream.ts'),
    () => import('./chat/chat-page.tsx'),
  ];
  for (const load of steps) await setImmediate().then<unknown>(load);
  await setImmediate();
}

/** One terminal, and the pages that take turns in it. Each page's code is loaded when it is first shown. */
export class Window {
  readonly #home: Surface;
  readonly #drawings: LiveDrawings;
  /** That of the chat, which may be on another machine of the agents page. */
  #surface: Surface;
  readonly #options: WindowOptions;
  /** The page is as the user left it when they come back from a chat. */
  #agents: Agents | undefined;
  #chat: ChatFeed | undefined;
  #modelChoice: ChatState['modelChoice'];

  constructor(host: Host, options: WindowOptions) {
    const { env } = options;
    const tty = new Tty(env, options);
    const reading = {
      isFull: options.transcript === 'full',
      editor: options.editor,
      redraws: options.redrawOnResize,
      warned: new Set<string>(),
    };
    this.#drawings = new LiveDrawings(tty, env);
    this.#home = surfaceOn({ tty, env, reading, drawings: this.#drawings }, host);
    this.#surface = this.#home;
    this.#options = options;
  }

  /** Gives the state of the last chat, when the user quits. */
  async run(start: Start | 'new' | 'agents'): Promise<ChatState | undefined> {
    const { tty } = this.#home;
    const { settings } = this.#options;
    try {
      let next =
        start === 'new' ? await this.#startNew() : await (start === 'agents' ? this.#showAgents() : this.#open(start));
      let last: ChatState | undefined;
      while (next !== 'quit' && next !== 'back') {
        const opening = typeof next === 'object' ? next : undefined;
        const given = typeof start === 'object' && !last ? settings : undefined;
        const opened = await this.#openChat(opening, given).catch((error) => this.#goBack(error, opening));
        if ('instead' in opened) {
          next = opened.instead;
          continue;
        }
        next = await this.#showChat(opened.feed, opened.opening, !last);
        last = opened.feed.get();
        this.#modelChoice = last.modelChoice ?? this.#modelChoice;
        if (next === 'clear') tty.clear();
      }
      return last;
    } finally {
      await this.#close();
    }
  }

  /** Where another machine may not answer, the chat before stays open until this one is. */
  async #openChat(opening: Opening | undefined, given: WindowOptions['settings']) {
    const before = this.#surface;
    if (opening?.host) this.#surface = this.#surfaceOn(opening.host);
    const { threadId, cwd = this.#folder } = opening ?? {};
    if (!this.host.far || (threadId && threadId === this.#chat?.get().thread.id)) this.#closeChat();
    const input =
      opening && threadId ? { ...(given ?? this.#carriedTo(opening)), threadId } : { ...this.#newSettings(), cwd };
    const feed = await this.host.watch('chat', input).catch((error) => {
      this.#surface = before;
      throw error;
    });
    this.#closeChat();
    this.#chat = feed;
    return { feed, opening };
  }

  /** A host that is down leaves the user where they were, with the text that was meant for the new chat. */
  async #goBack(
    error: unknown,
    wanted: Opening | undefined,
  ): Promise<{ feed: ChatFeed; opening: Opening } | { instead: Destination }> {
    if (!codeOf(error)?.startsWith('host_')) throw error;
    const notice = `The chat could not be opened. ${error instanceof CodexyError ? error.problem : ''}`;
    const feed = this.#chat;
    if (feed)
      return { feed, opening: { threadId: feed.get().thread.id, notice, draft: wanted?.draft ?? wanted?.prompt } };
    if (!this.#agents) throw error;
    this.#agents.notices.say('error', notice);
    return { instead: await this.#showAgents() };
  }

  #closeChat(): void {
    this.#chat?.close();
    this.#chat = undefined;
  }

  /** Shows one trajectory, or without one those that the user picks, until they quit. */
  async inspect(feed?: TrajectoryFeed): Promise<void> {
    const show = async (thread: string) =>
      (await this.#showTrajectory({ thread, canGoBack: true })) === 'close' ? true : undefined;
    try {
      if (feed) await this.#showTrajectory({ thread: feed, canGoBack: false });
      else
        await (await import('./picker/picker-page.tsx')).runPicker(
          this.#surface,
          { title: 'Trajectory', verb: 'inspect' },
          show,
        );
    } finally {
      await this.#close();
    }
  }

  /** The machine of the last chat. */
  get host(): Host {
    return this.#surface.host;
  }

  get #folder(): string {
    return (this.#surface !== this.#home && this.host.far?.folder) || this.#options.folder;
  }

  /** The folders in the flags are those of the window's own machine. */
  get #settings(): WindowOptions['settings'] {
    const { settings } = this.#options;
    return this.#surface === this.#home ? settings : { ...settings, cwd: undefined, addDirs: undefined };
  }

  #surfaceOn(host: Host): Surface {
    return host === this.#home.host ? this.#home : surfaceOn({ ...this.#home, drawings: this.#drawings }, host);
  }

  async #startNew(): Promise<Destination> {
    const { worktree, folder: cwd, prompt } = this.#options;
    return worktree
      ? openingIn(
          await this.#surface.host.call('createWorktree', { cwd, prompt }, { signal: this.#surface.tty.ending }),
        )
      : 'new';
  }

  async #open(start: Start): Promise<Destination> {
    if (start.verb === 'review') return this.#review(start.threadId);
    const threadId = start.threadId ?? (await this.#pickThread(start));
    if (!threadId) return 'quit';
    if (start.verb === 'resume') return { threadId };
    return { threadId: await this.#surface.host.call('forkThread', { threadId }), notice: forkNotice(threadId) };
  }

  /** Without a thread, the user comes back to the picker after each. */
  async #review(threadId: string | undefined): Promise<Destination> {
    const show = async (id: string) => {
      const next = await this.#showTaskPage({ page: 'review', threadId: id });
      return next === 'back' ? undefined : next;
    };
    if (threadId) return (await show(threadId)) ?? 'quit';
    const { runPicker } = await import('./picker/picker-page.tsx');
    return (await runPicker(this.#surface, { title: TITLES.review, verb: 'review' }, show)) ?? 'quit';
  }

  async #pickThread({ verb, all }: Start): Promise<string | undefined> {
    const purpose = { title: TITLES[verb], verb, folder: this.#folder, opens: true, all };
    return (await import('./picker/picker-page.tsx')).runPicker(this.#surface, purpose, async (threadId) => threadId);
  }

  /** A new thread starts with what was last chosen with /model in this window. */
  #newSettings(): WindowOptions['settings'] {
    const settings = this.#settings;
    const { model = settings?.model, effort } = this.#modelChoice ?? {};
    return { ...settings, model, ...(effort && { config: { ...settings?.config, model_reasoning_effort: effort } }) };
  }

  /** A thread keeps its model, except that a config would make the engine forget it. */
  #carriedTo(opening: Opening) {
    const settings = this.#settings;
    const { cwd, chosen, model = settings?.model } = opening;
    return opening.keepsSettings ? {} : { ...settings, cwd, chosen, model: settings?.config && model };
  }

  async #showChat(feed: ChatFeed, opening: Opening | undefined, isFirst: boolean): Promise<Destination> {
    if (isFirst) await loadInSteps();
    const [{ runChat }, { proseRows }] = await Promise.all([
      import('./chat/chat-page.tsx'),
      import('./kit/text-rows.ts'),
    ]);
    const { notice, prompt, images } = this.#options;
    return runChat(this.#surface, {
      feed,
      resumedId: opening?.threadId,
      draft: opening?.draft,
      prompt: opening?.prompt,
      ...(isFirst && { prompt, images }),
      heading: (width) => [
        `${paint.bold('Codex Y')} ${paint.dim(manifest.version)}`,
        ...(notice ? proseRows(notice, width, paint.yellow) : []),
        ...(opening?.notice ? proseRows(opening.notice, width, paint.dim) : []),
      ],
      pickThread: () => this.#pickThread({ verb: 'resume' }),
      agents: () => this.#showAgents(feed.get().thread),
      taskPage: (page) => this.#showTaskPage(page),
      trajectory: (thread, itemId) => this.#showTrajectory({ thread, itemId, canGoBack: true }),
    });
  }

  async #showAgents(from?: Thread): Promise<Destination> {
    const [{ AllHosts }, { Agents }, { runAgents }, others = []] = await Promise.all([
      import('./tasks/all-hosts.ts'),
      import('./agents/agents.ts'),
      import('./agents/agents-page.tsx'),
      this.#agents ? [] : this.#options.otherHosts?.(),
    ]);
    const { host: home, env } = this.#home;
    const page = this.#agents ?? new Agents(new AllHosts(home, await home.watch('tasks'), others, env), this.#home);
    this.#agents = page;
    const { settings, folder: cwd, worktree } = this.#options;
    const visit = { settings: { ...settings, cwd, worktree }, canGoBack: from !== undefined };
    if (from?.id) page.list.select(onHost(from.id, this.#surface === this.#home ? undefined : this.host.far?.name));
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
        if (!('trajectory' in exit)) return this.#showTaskPage({ page: 'chat', ...exit, threadId }, surface);
        await this.#showTrajectory({ thread: threadId, canGoBack: true }, surface);
        return 'back';
      };
      const next = await show().catch(fail);
      if (next && next !== 'back') return next;
    }
  }

  /** Gives the task's chat, or `back`. */
  async #showTaskPage(
    { page, threadId }: TaskPage | { page: 'chat'; threadId: string },
    surface = this.#surface,
  ): Promise<Destination> {
    if (page === 'chat') return { threadId, keepsSettings: true, host: surface.host };
    if (page === 'attempts') {
      const exit = await (await import('./landing/attempts-page.tsx')).runAttempts(surface, threadId);
      const next = exit === 'back' ? undefined : await this.#showTaskPage(exit, surface);
      return exit !== 'back' && next === 'back'
        ? this.#showTaskPage({ page, threadId: exit.threadId }, surface)
        : (next ?? 'back');
    }
    const exit =
      page === 'land'
        ? await (await import('./landing/land-page.tsx')).runLanding(surface, threadId)
        : await (await import('./review/review-page.tsx')).runReview(surface, { threadId });
    await surface.host.call('markSeen', { threadId });
    return exit === 'back' ? exit : this.#showTaskPage({ page: exit, threadId }, surface);
  }

  async #showTrajectory(options: Parameters<typeof runTrajectory>[1], surface = this.#surface) {
    return (await import('./trajectory/trajectory-page.tsx')).runTrajectory(surface, options);
  }

  async #close(): Promise<void> {
    this.#closeChat();
    await this.#agents?.close();
    await Promise.all([this.#surface.tty.close(), this.#drawings.close()]);
  }
}
