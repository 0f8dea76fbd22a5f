import { statSync } from 'node:fs';
import { DAY_MS } from '../../base/text.ts';
import type { CatalogEntry } from '../../codex/catalog-entry.ts';
import type { Installation } from '../../codex/installation.ts';
import { locateRollout } from '../../codex/rollouts/files.ts';
import type { Thread, Turn } from '../../thread/model.ts';
import type { InboxFacts } from '../../thread/task.ts';
import { fileStamp } from '../stamps.ts';
import { inboxFolder, inboxStart, seenAt } from './seen.ts';

const TAIL_BYTES = { first: 16 * 1024, most: 1024 * 1024 };
/** How far the index and the checkpoints may lag behind a rollout. */
export const LAG_MS = 60_000;

interface Known {
  readonly updatedAt: number;
  readonly writtenAt: number;
  readonly stamp: string;
  readonly turn?: Pick<Turn, 'state' | 'completedAt' | 'error'>;
  readonly seenAt: number;
}

export const isTask = ({ parentId, source }: CatalogEntry) => !parentId && source !== 'subagent';

/** How each thread's last turn ended, by its rollout, and whether the user has seen that. */
export class Endings {
  readonly #installation: Installation;
  readonly #known = new Map<string, Known>();
  #restless: readonly string[] = [];
  #start: number | undefined;
  #seenStamp: string | undefined;

  constructor(installation: Installation) {
    this.#installation = installation;
  }

  /** What a check reads, while the entries stay the same. */
  get paths(): string[] {
    return [inboxFolder(this.#installation, 'seen'), ...this.#restless];
  }

  of(threadId: string): Pick<InboxFacts, 'ending' | 'error' | 'unread'> | undefined {
    const { turn, seenAt = 0, writtenAt = 0 } = this.#known.get(threadId) ?? {};
    if (turn?.state !== 'completed' && turn?.state !== 'failed') return undefined;
    return { ending: turn.state, error: turn.error, unread: (turn.completedAt ?? writtenAt) > seenAt };
  }

  /** When a thread whose last turn has no end was last written to. */
  openAt(threadId: string): number | undefined {
    const known = this.#known.get(threadId);
    return known?.turn?.state === 'running' ? known.writtenAt : undefined;
  }

  /** Says whether anything changed. A thread that has long been at rest costs no call to the system. */
  async check(entries: readonly CatalogEntry[], signal?: AbortSignal): Promise<boolean> {
    this.#start ??= inboxStart(this.#installation);
    const start = this.#start;
    if (start === undefined) return false;
    const seenStamp = fileStamp(inboxFolder(this.#installation, 'seen'));
    const wasSeen = seenStamp !== this.#seenStamp;
    this.#seenStamp = seenStamp;
    const restless: string[] = [];
    let hasChanged = false;
    for (const entry of entries) {
      if (signal?.aborted) break;
      if (entry.archived || entry.updatedAt < start - LAG_MS) continue;
      const before = this.#known.get(entry.id);
      const isAtRest =
        before?.updatedAt === entry.updatedAt &&
        before.turn?.state !== 'running' &&
        Date.now() - before.writtenAt > LAG_MS;
      if (!isAtRest) restless.push(entry.path);
      if (isAtRest && !(wasSeen && this.of(entry.id)?.unread)) continue;
      const now = await this.#read(entry, start, before);
      this.#known.set(entry.id, now);
      hasChanged ||= now.turn !== before?.turn || now.seenAt !== before?.seenAt;
    }
    this.#restless = restless;
    return hasChanged;
  }

  async #read({ id, path, updatedAt }: CatalogEntry, start: number, before?: Known): Promise<Known> {
    const file = locateRollout(path);
    const { mtimeMs: writtenAt = 0, size } = (file && statSync(file, { throwIfNoEntry: false })) || {};
    const stamp = `${file} ${size}`;
    const known = { updatedAt, writtenAt, stamp, seenAt: Math.max(start, seenAt(this.#installation, id) ?? 0) };
    if (stamp === before?.stamp) return { ...known, turn: before.turn };
    const isOldNews = writtenAt <= known.seenAt && Date.now() - writtenAt > DAY_MS;
    if (!file || isOldNews) return known;
    return { ...known, turn: await readLastTurn(this.#installation.home, file).catch(() => undefined) };
  }
}

async function readLastTurn(home: string, path: string): Promise<Known['turn']> {
  const { RolloutTail } = await import('../../codex/rollouts/tail.ts');
  const lastOf = ({ turns }: Thread) => turns.findLast(({ between, rolledBack }) => !between && !rolledBack);
  const turn = lastOf(await new RolloutTail({ home, path }, TAIL_BYTES.first).readBack(lastOf, TAIL_BYTES.most));
  return turn && !turn.inherited ? { state: turn.state, completedAt: turn.completedAt, error: turn.error } : undefined;
}
