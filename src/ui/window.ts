import { setImmediate } from 'node:timers/promises';
import manifest from '../../package.json' with { type: 'json' };
import { CodexyError, codeOf } from '../base/errors.ts';
import type { ChatFeed, Host, TrajectoryFeed } from '../bridge/host.ts';
import { paint } from '../terminal/style.ts';
import { Tty } from '../terminal/tty.ts';
import type { Thread } from '../thread/model.ts';
import { onHost } from '../thread/task.ts';
import { AgentsVisits } from './agents-visits.ts';
import { type ChatState, type Destination, forkNotice, type Opening, openingIn } from './chat/context.ts';
import { LiveDrawings } from './live-drawings.ts';
import { type Surface, surfaceOn } from './surface.ts';
import { inspectThreads, pickThread, reviewTasks, showTaskPage, showTrajectory } from './task-pages.ts';
import { carriedSettings, newThreadSettings, type WindowOptions } from './window-options.ts';

/** How a window comes to the stored thread that it starts on. */
export interface Start {
  readonly verb: 'resume' | 'fork' | 'review';
  /** Without it, the user picks one. */
  readonly threadId?: string;
  /** The picker starts with every folder. */
  readonly all?: boolean;
}

/** Between two steps, keys are echoed and the server's answers are taken up, so the link opens while the page loads. */
async function loadInSteps(): Promise<void> {
  const steps = [
    () => import('react'),
    () => import('../markdown/stream.ts'),
    () => import('./chat/transcript/writer.ts'),
    () => import('ink'),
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
  readonly #agents: AgentsVisits;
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
    this.#agents = new AgentsVisits(this.#home, options, (other) => this.#surfaceOn(other));
  }

  /** Gives the state of the last chat, when the user quits. */
  async run(start: Start | 'new' | 'agents'): Promise<ChatState | undefined> {
    const { tty } = this.#home;
    const { settings } = this.#options;
    try {
      let next =
        start === 'new' ? await this.#startNew() : await (start === 'agents' ? this.#agents.show() : this.#open(start));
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
      opening && threadId
        ? { ...(given ?? carriedSettings(this.#settings, opening)), threadId }
        : { ...newThreadSettings(this.#settings, this.#modelChoice), cwd };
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
    const failure = `The chat could not be opened. ${error instanceof CodexyError ? error.problem : ''}`;
    const feed = this.#chat;
    if (feed)
      return { feed, opening: { threadId: feed.get().thread.id, failure, draft: wanted?.draft ?? wanted?.prompt } };
    if (!this.#agents.notices) throw error;
    this.#agents.notices.say('error', failure);
    return { instead: await this.#agents.show() };
  }

  #closeChat(): void {
    this.#chat?.close();
    this.#chat = undefined;
  }

  inspect(feed?: TrajectoryFeed): Promise<void> {
    return inspectThreads(this.#surface, feed).finally(() => this.#close());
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
    // Keys are echoed before the chat's rows load.
    await setImmediate();
    return worktree
      ? openingIn(
          await this.#surface.host.call('createWorktree', { cwd, prompt }, { signal: this.#surface.tty.ending }),
        )
      : 'new';
  }

  async #open(start: Start): Promise<Destination> {
    if (start.verb === 'review') return reviewTasks(this.#surface, start.threadId);
    const threadId = start.threadId ?? (await pickThread(this.#surface, start.verb, this.#folder, start.all));
    if (!threadId) return 'quit';
    if (start.verb === 'resume') return { threadId };
    return { threadId: await this.#surface.host.call('forkThread', { threadId }), notice: forkNotice(threadId) };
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
      failure: opening?.failure,
      prompt: opening?.prompt,
      ...(isFirst && { prompt, images }),
      heading: (width) => [
        `${paint.bold('Codex Y')} ${paint.dim(manifest.version)}`,
        ...(notice ? proseRows(notice, width, paint.yellow) : []),
        ...(opening?.notice ? proseRows(opening.notice, width, paint.dim) : []),
      ],
      pickThread: () => pickThread(this.#surface, 'resume', this.#folder),
      agents: () => this.#agents.show({ taskId: this.#taskIdOf(feed.get().thread) }),
      taskPage: (page) => showTaskPage(this.#surface, page),
      trajectory: (thread, itemId) => showTrajectory(this.#surface, { thread, itemId, canGoBack: true }),
    });
  }

  #taskIdOf({ id }: Thread): string | undefined {
    return id && onHost(id, this.#surface === this.#home ? undefined : this.host.far?.name);
  }

  async #close(): Promise<void> {
    this.#closeChat();
    await this.#agents.close();
    await Promise.all([this.#surface.tty.close(), this.#drawings.close()]);
  }
}
