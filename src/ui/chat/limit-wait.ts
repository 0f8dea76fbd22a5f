// When the usage limit has stopped a turn, the chat can go on by itself at the reset.
import { follow, Store, type Unsubscribe } from '../../base/store.ts';
import { formatSpan } from '../../base/text.ts';
import type { Needs } from './context.ts';
import type { Outbox } from './outbox.ts';
import { choose } from './panels/choose.tsx';

const GO_ON = 'The usage limit has reset. Go on where you stopped.';
/** The provider's clock may be a little behind this one. */
const MARGIN_MS = 5000;
const TICK_MS = 1000;

function describeTime(at: number): string {
  const isToday = new Date(at).toDateString() === new Date().toDateString();
  const day = isToday ? {} : ({ weekday: 'short', day: 'numeric', month: 'short' } as const);
  const clock = new Date(at).toLocaleString('en-GB', { ...day, hour: '2-digit', minute: '2-digit' });
  return at > Date.now() ? `${clock} (in ${formatSpan(Math.ceil((at - Date.now()) / 60_000))})` : clock;
}

export class LimitWait {
  /** When it will go on, in words. Missing unless it waits. */
  readonly until = new Store<string | undefined>(undefined);
  readonly #chat: Needs<'feed' | 'panels' | 'send' | 'attempt'>;
  #offer: AbortController | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(chat: Needs<'feed' | 'panels' | 'send' | 'attempt'>) {
    this.#chat = chat;
  }

  /** A message ends the offer and the wait, and so does any other turn, whoever starts it. */
  follow({ sending }: Outbox): Unsubscribe {
    let stoppedTurn: string | undefined;
    const offered = new Set<string>();
    const subscriptions = [
      sending.subscribe(() => sending.get().some(({ stage }) => !stage) && this.cancel()),
      follow(this.#chat.feed, ({ thread, limitHit }) => {
        const last = thread.turns.at(-1);
        if (last?.id !== stoppedTurn) this.cancel();
        if (last?.state !== 'failed' || last.id !== limitHit?.turnId || offered.has(last.id)) return;
        stoppedTurn = last.id;
        offered.add(last.id);
        this.#chat.attempt(this.#ask(limitHit.resetsAt));
      }),
    ];
    return () => {
      for (const unsubscribe of subscriptions) unsubscribe();
      this.cancel();
    };
  }

  cancel(): void {
    const offer = this.#offer;
    this.#offer = undefined;
    offer?.abort();
    clearInterval(this.#timer);
    this.until.set(undefined);
  }

  async #ask(resetsAt: number): Promise<void> {
    this.#offer = new AbortController();
    const { signal } = this.#offer;
    const isAccepted = await choose(this.#chat.panels, {
      title: 'Go on when the usage limit resets?',
      detail: `It resets at ${describeTime(resetsAt)}.`,
      choices: [
        { label: 'Yes, go on by itself', description: 'This chat must stay open', value: true },
        { label: 'No', value: false },
      ],
      unasked: true,
      signal,
    });
    if (!isAccepted || signal.aborted) return;
    // A timer stands still while the machine sleeps, so the wall clock decides.
    const tick = () => {
      if (Date.now() < resetsAt + MARGIN_MS) return this.until.set(describeTime(resetsAt));
      this.cancel();
      this.#chat.send({ text: GO_ON });
    };
    this.#timer = setInterval(tick, TICK_MS).unref();
    tick();
  }
}
