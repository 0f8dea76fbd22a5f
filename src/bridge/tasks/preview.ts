import { messageOf } from '../../base/errors.ts';
import { Sequence } from '../../base/sequence.ts';
import { follow, Store, type Unsubscribe } from '../../base/store.ts';
import { locateRollout } from '../../codex/rollouts/files.ts';
import type { RolloutTail } from '../../codex/rollouts/tail.ts';
import type { Macros } from '../../math/macros.ts';
import { mayUseMacros } from '../../thread/formulas.ts';
import { EMPTY_THREAD, type Thread, type Turn } from '../../thread/model.ts';
import { reduce } from '../../thread/reduce.ts';
import type { Board } from './board.ts';

/** Most last exchanges fit in the first. More is read when the prompt lies further back. */
const TAIL_BYTES = { first: 128 * 1024, most: 1024 * 1024 };

/** Empty while it is being read. */
export interface PreviewState {
  readonly thread?: Thread;
  readonly problem?: string;
}

/** The last turn of one task: from the server while it is followed, else from the end of its rollout. */
export class TaskPreview {
  readonly state = new Store<PreviewState>({});
  readonly close: Unsubscribe;
  readonly #id: string;
  readonly #board: Board;
  readonly #reads = new Sequence();
  #tail: RolloutTail | undefined;
  #isAbandoned = false;
  #isClosed = false;
  /** What the rollout adds to a thread that the server tells. */
  #past: { macros?: Macros } | undefined;

  constructor(board: Board, id: string) {
    this.#board = board;
    this.#id = id;
    const unfollow = follow(board.looks, () => this.#update());
    const unwatch = board.lookOnChange(() => this.#tail?.paths ?? []);
    this.close = () => {
      this.#isClosed = true;
      unfollow();
      unwatch();
    };
  }

  #update(): void {
    const { watch, rows } = this.#board;
    const live = watch?.threads.get(this.#id);
    const entry = rows.entryOf(this.#id);
    const path = !live && entry && locateRollout(entry.path);
    if (path) {
      this.#reads.run(() => this.#read(path)).catch((error) => this.state.patch({ problem: messageOf(error) }));
      return;
    }
    this.#tail = undefined;
    if (live && entry && !this.#past && mayUseMacros(live.turns)) this.#findMacros(entry.path, live).catch(() => {});
    const followed = live && this.#past?.macros ? { ...live, earlierMacros: this.#past.macros } : live;
    const thread = followed ?? (watch?.statuses.has(this.#id) ? EMPTY_THREAD : undefined);
    this.state.patch({ thread, problem: thread ? undefined : 'Its rollout is missing from the disk.' });
  }

  async #findMacros(path: string, live: Thread): Promise<void> {
    this.#past = {};
    const { RolloutTail } = await import('../../codex/rollouts/tail.ts');
    const tail = new RolloutTail({ home: this.#board.installation.home, path }, TAIL_BYTES.first);
    await tail.catchUp();
    this.#past = { macros: await macrosBefore(live.turns[0], tail) };
    if (this.#past.macros && !this.#isClosed) this.#update();
  }

  async #read(path: string): Promise<void> {
    const { RolloutTail } = await import('../../codex/rollouts/tail.ts');
    const { shownTurns } = await import('../../codex/rollouts/shown-turns.ts');
    const lastExchange = (thread: Thread) => shownTurns(thread).findLast(({ between }) => !between);
    if (this.#tail?.path !== path)
      this.#tail = new RolloutTail({ home: this.#board.installation.home, path }, TAIL_BYTES.first);
    const tail = this.#tail;
    const news = await tail.catchUp();
    if (news === 'opened')
      await tail.readBack((read) => lastExchange(read)?.items.some(({ kind }) => kind === 'user'), TAIL_BYTES.most);
    // Until the runs, the locks and the server have been asked, every task seems inactive.
    const { complete, link } = this.#board.state.get();
    const isAbandoned = complete && link !== 'connecting' && this.#board.rows.taskOf(this.#id)?.status === 'inactive';
    if (this.#board.watch?.threads.get(this.#id) || (!news && isAbandoned === this.#isAbandoned)) return;
    this.#isAbandoned = isAbandoned;
    const turn = lastExchange(tail.thread);
    const earlierMacros = turn && mayUseMacros([turn]) ? await macrosBefore(turn, tail) : undefined;
    if (this.#board.watch?.threads.get(this.#id)) return;
    const thread = { ...tail.thread, turns: turn ? [turn] : [], earlierMacros };
    // A file that ends mid-turn reads as running, but nobody is running this one.
    this.state.set({ thread: isAbandoned ? reduce(thread, [{ type: 'serverLost' }]) : thread });
  }
}

async function macrosBefore(turn: Turn | undefined, { reading, thread }: RolloutTail): Promise<Macros | undefined> {
  const { earlierMacros } = await import('../earlier-macros.ts');
  const at = thread.turns.findIndex(({ id }) => id === turn?.id);
  const before = thread.turns.slice(0, at < 0 ? undefined : at).filter(({ rolledBack }) => !rolledBack);
  return earlierMacros(
    reading,
    before.flatMap(({ items }) => items),
  );
}
