import { type Item, lastTurn, type Thread, type Turn } from '../../thread/model.ts';

/** What has become of a queued message. */
export interface Delivery {
  /** It stays `queued` until its turn ends. */
  readonly status: 'queued' | 'completed' | 'failed' | 'interrupted';
  /** Its turn has begun. */
  readonly delivered: boolean;
  /** Codex holds the queue back, because the thread's last turn was interrupted. */
  readonly stalled: boolean;
  readonly finalMessage: string | null;
  readonly error: string | null;
  /** For a person: where it stands, and what would move it on. */
  readonly note: string | null;
}

export const NO_DELIVERY: Delivery = {
  status: 'queued',
  delivered: false,
  stalled: false,
  finalMessage: null,
  error: null,
  note: null,
};

/** `held` is null where the system cannot tell. */
export function deliveryOf(thread: Thread, threadId: string, clientId: string, held: boolean | null): Delivery {
  const isOwn = (item: Item) => item.kind === 'user' && item.clientId === clientId;
  const turn = thread.turns.findLast(({ items }) => items.some(isOwn));
  if (turn) return outcomeOf(turn, turn.items.slice(turn.items.findIndex(isOwn) + 1));
  const last = lastTurn(thread)?.state;
  const stalled = last === 'interrupted';
  return { ...NO_DELIVERY, stalled, note: `Not delivered yet. ${obstacleOf(threadId, held, last)}` };
}

function outcomeOf({ state, finalMessage, error }: Turn, after: readonly Item[]): Delivery {
  if (state === 'running') return { ...NO_DELIVERY, delivered: true, note: 'Delivered. Its turn is still running.' };
  // A steer, or the prompt of an `exec resume`, joins a running turn. What is said from there on answers that.
  const joined = after.findIndex(({ kind }) => kind === 'user');
  const own = (joined < 0 ? after : after.slice(0, joined)).findLast((item) => item.kind === 'assistant');
  const said = own?.kind === 'assistant' ? own.text : null;
  const answer = joined < 0 && said !== null ? (finalMessage ?? said) : said;
  const unanswered = state === 'interrupted' ? 'The thread has the message, but its turn was cut short.' : null;
  return {
    ...NO_DELIVERY,
    status: state,
    delivered: true,
    finalMessage: state === 'completed' ? answer : null,
    error: error ?? null,
    note: joined < 0 ? unanswered : 'Another message joined its turn. What was said after that is left out.',
  };
}

function obstacleOf(threadId: string, held: boolean | null, last: Turn['state'] | undefined): string {
  const deliver = `codex_deliver (\`codexy deliver ${threadId}\`)`;
  if (last === 'interrupted') {
    return `The queue is stalled, because the last turn was interrupted. ${deliver} starts it again, and so does a turn that completes.`;
  }
  if (held === null)
    return `It runs if a Codex process holds the thread, which is unknown here. If none does, ${deliver} runs it.`;
  if (!held)
    return `No Codex process holds the thread, so the message waits. ${deliver} runs it, and so does opening the thread: \`codexy resume ${threadId}\`.`;
  if (last === 'running') return 'It waits for the running turn, and for any message queued before it.';
  return 'The process that holds the thread takes it, usually within 10 seconds.';
}
