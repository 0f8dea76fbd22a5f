import manifest from '../../package.json' with { type: 'json' };
import type { Bridge } from '../bridge/bridge.ts';
import type { Conversation } from '../bridge/conversation.ts';
import type { TaskBoard } from '../bridge/tasks/task-board.ts';
import { paint } from '../terminal/style.ts';
import { Tty } from '../terminal/tty.ts';
import type { Thread } from '../thread/model.ts';
import type { Destination } from '../ui/chat/run-chat.tsx';
import { LiveDrawings } from '../ui/live-drawings.ts';

export interface WindowOptions {
  /** The folder and the model of the tasks that are started here. */
  readonly cwd?: string;
  readonly model?: string;
  /** Sent in the first chat. */
  readonly prompt?: string;
  /** Shown at the top of each chat. */
  readonly notice?: string;
}

/** One terminal, and the pages that take turns in it. Each page's code is loaded when it is first shown. */
export class Window {
  readonly #bridge: Bridge;
  readonly #options: WindowOptions;
  readonly #tty: Tty;
  readonly #drawings: LiveDrawings;
  #board: TaskBoard | undefined;

  constructor(bridge: Bridge, options: WindowOptions) {
    this.#bridge = bridge;
    this.#options = options;
    this.#tty = new Tty(bridge.installation.env);
    this.#drawings = new LiveDrawings(this.#tty, bridge.installation.env);
  }

  /** Starts in a chat, or without one on the agents page. Gives the thread of the last chat, when the user quits. */
  async run(first?: Conversation): Promise<Thread | undefined> {
    try {
      let conversation = first ?? this.#conversationAt(await this.#agents());
      let thread: Thread | undefined;
      for (let { prompt } = this.#options; conversation; prompt = undefined) {
        const next = await this.#chat(conversation, prompt);
        thread = conversation.state.get().thread;
        conversation = this.#conversationAt(next);
      }
      return thread;
    } finally {
      this.#board?.close();
      await Promise.all([this.#tty.close(), this.#drawings.close()]);
    }
  }

  #conversationAt(destination: Destination): Conversation | undefined {
    if (destination === 'new') return this.#bridge.startConversation(this.#options);
    return typeof destination === 'object' ? this.#bridge.resumeConversation(destination.open) : undefined;
  }

  async #chat(conversation: Conversation, prompt: string | undefined): Promise<Destination> {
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
    ];
    try {
      const agents = () => this.#agents(conversation);
      return await runChat({ ...this.#surface(), conversation, heading, prompt, agents });
    } finally {
      conversation.close();
    }
  }

  async #agents(from?: Conversation): Promise<Destination> {
    const [{ TaskBoard }, { runAgents }] = await Promise.all([
      import('../bridge/tasks/task-board.ts'),
      import('../ui/agents/run-agents.ts'),
    ]);
    this.#board ??= new TaskBoard(this.#bridge.installation, { model: this.#options.model });
    return runAgents({
      ...this.#surface(),
      board: this.#board,
      cwd: this.#bridge.folder(this.#options.cwd),
      select: from?.state.get().thread.id,
      canGoBack: from !== undefined,
    });
  }

  #surface() {
    return { tty: this.#tty, drawings: this.#drawings, env: this.#bridge.installation.env };
  }
}
