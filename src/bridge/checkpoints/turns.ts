import { CodexyError } from '../../base/errors.ts';
import { count } from '../../base/text.ts';
import { readCatalog } from '../../codex/catalog.ts';
import type { CatalogEntry } from '../../codex/catalog-entry.ts';
import type { Installation } from '../../codex/installation.ts';
import { locateRollout, threadIdIn } from '../../codex/rollouts/files.ts';
import { Scan } from '../../codex/rollouts/scan.ts';
import type { Message } from '../../thread/message.ts';
import type { Turn } from '../../thread/model.ts';
import { isRunning, statusOf } from '../../thread/task.ts';
import type { Span } from '../../workspace/restore-plan.ts';
import { readPresence } from '../inspect/presence.ts';
import { readTurn, type TurnRecord } from './records.ts';
import type { Place } from './store.ts';

/** A turn as a place to go back to. */
export interface Point {
  /** It counts from 1. */
  readonly turn: number;
  readonly turnId: string;
  readonly at?: number;
  /** Missing for a turn that a goal or a compaction began. */
  readonly prompt?: Message;
  readonly isRunning: boolean;
  readonly record?: TurnRecord;
}

export function promptOf({ items }: Turn): Message | undefined {
  const user = items.find((item) => item.kind === 'user');
  return user && { text: user.text, images: user.images.filter((image) => image.startsWith('/')) };
}

/** For a turn that was read from the rollout of `threadId`, or of a thread that it was forked from. */
export const recordOfTurn = (installation: Installation, { id: turnId, items }: Turn, threadId: string) =>
  readTurn(installation, { threadId: threadIdIn(items[0]?.places?.[0]?.path ?? '') ?? threadId, turnId });

/** All the turns that a thread has now. `visit` is given each as it is read. */
export async function pointsOf(
  installation: Installation,
  { id, path }: CatalogEntry,
  visit?: (turn: Turn) => void,
): Promise<Point[]> {
  const points: Point[] = [];
  const onTurns = (turns: readonly Turn[]) => {
    for (const turn of turns) {
      const { id: turnId, startedAt: at, state, between, rolledBack } = turn;
      if (!rolledBack) visit?.(turn);
      if (between || rolledBack) continue;
      const record = recordOfTurn(installation, turn, id);
      points.push({
        turn: points.length + 1,
        turnId,
        at,
        prompt: promptOf(turn),
        isRunning: state === 'running',
        record,
      });
    }
  };
  const file = locateRollout(path);
  const scan = file ? new Scan(file, { home: installation.home, onTurns }) : undefined;
  await scan?.advance();
  onTurns(scan?.openTurns ?? []);
  return points;
}

export function pointAt(points: readonly Point[], turn: number | string): Point {
  const point = points.find((each) => each.turn === turn || each.turnId === turn);
  if (point) return point;
  throw new CodexyError(
    'no_turn',
    `There is no turn ${turn}: the thread has ${count(points.length, 'turn')}.`,
    '`codexy checkpoints` lists them.',
  );
}

/** The latest of these turns that has a checkpoint. Its folder is the one that counts. */
export const latestSaved = (points: readonly Point[]) => points.findLast(({ record }) => record?.before)?.record;

export const isSavedIn = (place: Place | undefined, record: TurnRecord | undefined) =>
  record?.before !== undefined && record.root === place?.root && record.store === place.store;

/** The snapshots around each of these turns in one folder. A turn with no end of its own reaches to the next, or to `now`. */
export function spansOf(points: readonly Point[], place: Place | undefined, now: string | undefined): Span[] {
  const records = points.flatMap(({ record }) =>
    record?.before && isSavedIn(place, record) ? { ...record, before: record.before } : [],
  );
  return records.flatMap(({ before, after }, at) => {
    const end = after ?? records[at + 1]?.before ?? now;
    return end ? { before, after: end, isLate: !after } : [];
  });
}

/** `points` spares a second reading of the thread, which only one that another program holds needs. */
export async function refuseIfBusy(
  installation: Installation,
  entry: CatalogEntry,
  points?: readonly Point[],
): Promise<void> {
  const family = new Set([entry.id]);
  const subagents = readCatalog(installation.home).filter(({ parentId }) => parentId);
  for (const parent of family) for (const child of subagents) if (child.parentId === parent) family.add(child.id);
  const presence = await readPresence(installation, [...family]);
  const [status, ...others] = [...family].map((member) => statusOf(presence(member)));
  if (others.some(isRunning))
    throw new CodexyError(
      'turn_running',
      'A subagent of the task is running.',
      'Wait for its end, or stop it on the agents page.',
    );
  const last = status === 'held' ? (points ?? (await pointsOf(installation, entry))).at(-1) : undefined;
  if (!isRunning(status) && !last?.isRunning) return;
  throw new CodexyError('turn_running', 'A turn is running.', 'Wait for its end, or interrupt it.');
}
