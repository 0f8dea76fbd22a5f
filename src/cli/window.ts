import manifest from '../../package.json' with { type: 'json' };
import { messageOf } from '../base/errors.ts';
import type { Bridge } from '../bridge/bridge.ts';
import type { Conversation } from '../bridge/conversation.ts';
import { needLocal } from '../bridge/local-only.ts';
import type { TaskBoard } from '../bridge/tasks/task-board.ts';
import type { TrajectorySource } from '../bridge/trajectory/source.ts';
import type { ThreadSettings } from '../codex/rpc/thread-settings.ts';
import { paint } from '../terminal/style.ts';
import { Tty } from '../terminal/tty.ts';
import type { Thread } from '../thread/model.ts';
import type { Destination, Opening } from '../ui/chat/context.ts';
import { LiveDrawings } from '../ui/live-drawings.ts';
import { TrajectoryPages } from './trajectory-pages.ts';

export interface WindowOptions {
  /** For the threads that are started, resumed or forked here. A task opened from the agents page keeps its own. */
  readonly settings?: ThreadSettings;
  /** Attached to the first message. */
  readonly images?: string[];
  /** Sent in the first chat. */
  readonly prompt?: string;
  /** Shown at the top of each chat. */
  readonly notice?: string;
}

/** How a window comes to the stored thread that it starts on. */
export interface Start {
  readonly verb: 'resume' | 'fork';
  /** Without it, the user picks one. */
  readonly threadId?: string;
  /** The picker starts with every folder. */
  readonly all?: boolean;
}

/** One terminal, and the pages that take turns in it. Each page's code is loaded when it is first shown. */
export class Window {
  readonly #bridge: Bridge;
  readonly #options: WindowOptions;
  readonly #tty: Tty;
  readonly #drawings: LiveDrawings;
  readonly #trajectories: TrajectoryPages;
  #board: TaskBoard | undefined;
  #pickedTask: Destination | undefined;
  #images: string[] | undefined;

  constructor(bridge: Bridge, options: WindowOptions) {
    this.#bridge = bridge;
    this.#options = options;
    this.#images = options.images;
    this.#tty = new Tty(bridge.installation.env, bridge.installation.settings);
    this.#drawings = new LiveDrawings(this.#tty, bridge.installation.env, bridge);
    this.#trajectories = new TrajectoryPages(bridge, this.#surface());
  }

  /** Starts in a chat, or without one on the agents page. Gives the thread of the last chat, when the user quits. */
  async run(first?: Conversation, start?: Start): Promise<Thread | undefined> {
    try {
      let next = first ? 'new' : await (start ? this.#open(start) : this.#agents());
      let conversation = first ?? this.#conversationAt(next, start && this.#options.settings);
      let thread: Thread | undefined;
      for (let { prompt } = this.#options; conversation; prompt = undefined) {
        next = await this.#chat(conversation, typeof next === 'object' ? next : {}, prompt);
        thread = conversation.state.get().thread;
        if (next === 'clear') this.#tty.screen.wipe({ scrollback: true });
        conversation = this.#conversationAt(next);
      }
      return thread;
    } finally {
      await this.#close();
    }
  }

  /** Shows one trajectory, or without one those that the user picks, until they quit. */
  async inspect(source?: TrajectorySource): Promise<void> {
    try {
      if (source) await this.#trajectories.show(source, { canGoBack: false });
      else await this.#trajectories.browse();
    } finally {
      await this.#close();
    }
  }

  async #open(start: Start): Promise<Destination> {
    const threadId = start.threadId ?? (await this.#pickThread(start));
    if (!threadId) return 'quit';
    if (start.verb === 'resume') return { open: threadId };
    const { openFork } = await import('../ui/chat/threads/open-fork.ts');
    return openFork(this.#bridge.installation, { threadId });
  }

  async #pickThread({ verb, all }: Start): Promise<string | undefined> {
    const { pickThread } = await import('../ui/picker/pick-thread.ts');
    return pickThread(this.#bridge.installation, this.#surface(), {
      verb,
      all,
      folder: this.#bridge.folder(this.#options.settings?.cwd),
    });
  }

  async #close(): Promise<void> {
    this.#board?.close();
    await Promise.all([this.#tty.close(), this.#drawings.close()]);
  }

  #conversationAt(destination: Destination, overrides?: ThreadSettings): Conversation | undefined {
    if (destination === 'new' || destination === 'clear')
      return this.#bridge.startConversation(this.#options.settings ?? {});
    if (typeof destination !== 'object') return undefined;
    const settings = overrides ?? { ...this.#carriedTo(destination), cwd: destination.cwd };
    const conversation = this.#bridge.resumeConversation(destination.open, settings);
    if (destination.original) conversation.inheritSettings(destination.original);
    return conversation;
  }

  /** A thread keeps its model, except that a config would make the engine forget it. */
  #carriedTo(opening: Opening): ThreadSettings {
    const { settings } = this.#options;
    const model = opening.original?.state.get().thread.model ?? settings?.model;
    return opening === this.#pickedTask ? {} : { ...settings, model: settings?.config && model };
  }

  async #chat(conversation: Conversation, opening: Partial<Opening>, prompt: string | undefined): Promise<Destination> {
    conversation.firstRun.isAttended = true;
    // Connecting overlaps the loading of the page, which shows why it failed and can try again.
    conversation.connect().catch(() => {});
    const [{ runChat }, { proseRows }] = await Promise.all([
      import('../ui/chat/run-chat.tsx'),
      import('../ui/text-rows.ts'),
    ]);
    const { notice } = this.#options;
    const heading = (width: number) => [
      `${paint.bold('Codex Y')} ${paint.dim(manifest.version)}`,
      ...(notice ? proseRows(notice, width, paint.yellow) : []),
      ...(opening.notice ? proseRows(opening.notice, width, paint.dim) : []),
    ];
    try {
      const agents = () => this.#agents(conversation);
      const trajectory = (threadId: string, itemId?: string) => this.#trajectories.open(threadId, itemId);
      const pickThread = () => this.#pickThread({ verb: 'resume' });
      return await runChat({
        ...this.#surface(),
        draft: opening.draft,
        pickThread,
        conversation,
        heading,
        prompt,
        images: this.#images,
        agents,
        trajectory,
      });
    } finally {
      this.#images = undefined;
      conversation.close();
    }
  }

  async #agents(from?: Conversation): Promise<Destination> {
    needLocal(this.#bridge, 'The agents page');
    const [{ TaskBoard }, { runAgents }] = await Promise.all([
      import('../bridge/tasks/task-board.ts'),
      import('../ui/agents/run-agents.ts'),
    ]);
    this.#board ??= new TaskBoard(this.#bridge.installation, this.#options.settings);
    const options = {
      ...this.#surface(),
      board: this.#board,
      cwd: this.#bridge.folder(this.#options.settings?.cwd),
      canGoBack: from !== undefined,
    };
    let exit = await runAgents({ ...options, select: from?.state.get().thread.id });
    while (typeof exit === 'object' && 'trajectory' in exit) {
      const problem = await this.#trajectories.open(exit.trajectory).then(() => undefined, messageOf);
      exit = await runAgents({ ...options, problem });
    }
    this.#pickedTask = exit;
    return exit;
  }

  #surface() {
    return { tty: this.#tty, drawings: this.#drawings, env: this.#bridge.installation.env };
  }
}
