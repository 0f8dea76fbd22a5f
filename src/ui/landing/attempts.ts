import { poll } from '../../base/poll.ts';
import { Store } from '../../base/store.ts';
import { count } from '../../base/text.ts';
import type { Host, OutputOf } from '../../bridge/host.ts';
import type { Input } from '../../terminal/input.ts';
import type { TaskPage } from '../chat/context.ts';
import { commands, press } from '../kit/commands.ts';
import { Notices, QUESTION } from '../kit/notices.ts';
import { stepped } from '../kit/scroll.ts';

export type Attempt = OutputOf<'listAttempts'>['attempts'][number];
export type AttemptsExit = 'back' | { readonly page: TaskPage['page'] | 'chat'; readonly threadId: string };

const REFRESH_MS = 2000;

const opening = (page: 'chat' | 'review' | 'land', keys: string[], help: string) => ({
  keys,
  help,
  hint: page,
  run: ({ current, leave }: Attempts) => current && leave({ page, threadId: current.threadId }),
});

export const ATTEMPTS = commands<Attempts>()({
  up: { keys: ['up', 'k'], help: 'The attempt above', run: (page) => page.step(-1) },
  down: { keys: ['down', 'j'], help: 'The attempt below', run: (page) => page.step(1) },
  chat: opening('chat', ['enter'], 'Open its chat'),
  review: opening('review', ['R'], 'Review it'),
  land: opening('land', ['L'], 'Land it'),
  binOthers: {
    keys: ['d'],
    help: 'Move all the others to the bin',
    hint: 'bin the others',
    when: ({ others }) => others.length,
    run: (page) => page.binOthers(),
  },
  back: { keys: ['escape', 'q', 'ctrl+c'], help: 'Go back', hint: 'back', run: ({ leave }) => leave('back') },
});

/** The attempts at one prompt, side by side. */
export class Attempts {
  readonly state = new Store<OutputOf<'listAttempts'>>({ title: '', attempts: [] });
  readonly notices = new Notices();
  readonly leave: (exit: AttemptsExit) => void;
  readonly #host: Host;
  #threadId: string;

  constructor(host: Host, threadId: string, leave: (exit: AttemptsExit) => void) {
    this.#host = host;
    this.#threadId = threadId;
    this.leave = leave;
  }

  get current(): Attempt | undefined {
    const { attempts } = this.state.get();
    return attempts.find(({ threadId }) => threadId === this.#threadId) ?? attempts[0];
  }

  get others(): Attempt[] {
    return this.state.get().attempts.filter((attempt) => attempt !== this.current);
  }

  /** Reads them again for as long as one is running. */
  follow(signal: AbortSignal): Promise<unknown> {
    const isSettled = async () =>
      !(await this.#load()).some(({ status }) => status === 'working' || status === 'needs you');
    return poll(isSettled, { everyMs: REFRESH_MS, signal, isBackground: true });
  }

  handle(input: Input): void {
    const [question] = this.notices.state.get().questions;
    if (!question) this.notices.clear();
    this.notices.attempt(question ? press(question, input, QUESTION) : press(this, input, ATTEMPTS));
  }

  step(by: number): void {
    const { attempts } = this.state.get();
    const at = attempts.findIndex(({ threadId }) => threadId === this.current?.threadId);
    this.#threadId = attempts[stepped(at, by, attempts.length)]?.threadId ?? this.#threadId;
  }

  async binOthers(): Promise<void> {
    const { others } = this;
    const amount = count(others.length, 'other attempt');
    if (
      !(await this.notices.ask(`Stop and bin ${amount}? Their worktrees stay while they are in the bin.`, 'bin them'))
    )
      return;
    for (const { threadId } of others) await this.#host.call('binPut', { thread: threadId, yes: true });
    await this.#load();
    this.notices.say('done', `Moved ${amount} to the bin.`);
  }

  async #load(): Promise<readonly Attempt[]> {
    this.state.set(await this.#host.call('listAttempts', { threadId: this.#threadId }));
    return this.state.get().attempts;
  }
}
