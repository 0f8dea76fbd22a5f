// Goes back to before a turn, or takes that back. Nothing is replaced that a snapshot does not hold.

import { randomUUID } from 'node:crypto';
import { CodexyError, codeOf } from '../../base/errors.ts';
import { count, DAY_MS } from '../../base/text.ts';
import { readCatalogEntry } from '../../codex/catalog.ts';
import { type CatalogEntry, titleOf } from '../../codex/catalog-entry.ts';
import type { Installation } from '../../codex/installation.ts';
import { restore } from '../../workspace/restore.ts';
import { type PlannedStep, planRestore, type Span } from '../../workspace/restore-plan.ts';
import { withLock } from '../lock.ts';
import { resolveThread } from '../threads/stored.ts';
import { noCheckpoint } from './diff.ts';
import { keptThreads } from './kept-threads.ts';
import { checkpointFolder, listTurns } from './records.ts';
import { refuseIfQueued, rewindConversation, undoConversation } from './rewind-conversation.ts';
import { lastRewind, listRewinds, type RewindRecord, removeRewind, writeRewind } from './rewind-records.ts';
import { type Place, snapshot, withStore } from './store.ts';
import { latestSaved, type Point, pointAt, pointsOf, refuseIfBusy, spansOf } from './turns.ts';

export interface RewindRequest {
  readonly thread: string;
  /** Its number or its id. Without it, the last rewind is taken back. */
  readonly turn?: number | string;
  readonly only?: 'files' | 'conversation';
  /** A file that conflicts with a later edit is restored too. */
  readonly overwrite?: boolean;
  readonly apply?: boolean;
}

export interface Rewind {
  readonly applied: boolean;
  /** Where the conversation goes on. */
  readonly threadId: string;
  /** How many turns leave the conversation. */
  readonly turns: number;
  readonly root?: string;
  readonly steps: readonly PlannedStep[];
  /** What is in the folder and in no snapshot. */
  readonly uncovered: readonly string[];
  readonly warnings: readonly string[];
}

/** What is to be taken back. */
interface Scope {
  readonly place?: Place;
  spans(now: string): Span[];
  readonly conversation?: RewindRecord['conversation'];
  readonly undoes?: string;
  readonly turns: number;
  readonly since: number;
  readonly warnings: string[];
}

const LOCK = { code: 'rewind', what: 'its rewinds' };

export function rewind(installation: Installation, request: RewindRequest): Promise<Rewind> {
  return withLock(checkpointFolder(installation, 'locks', 'rewind'), LOCK, async () => {
    const finished = await finishCutShort(installation, resolveThread(installation.home, request.thread));
    if (finished && request.apply && isRepeat(finished, request))
      return {
        applied: true,
        threadId: finished.threadId,
        turns: 0,
        steps: finished.files?.steps ?? [],
        uncovered: [],
        warnings: [],
      };
    const entry = resolveThread(installation.home, finished?.threadId ?? request.thread);
    const points = await pointsOf(installation, entry);
    await refuseIfBusy(installation, entry, points);
    const scope =
      request.turn === undefined ? scopeOfUndo(installation, entry, points) : scopeOfTurn(entry, points, request);
    const conversation = request.only === 'files' ? undefined : scope.conversation;
    const place = request.only === 'conversation' ? undefined : scope.place;
    if (conversation) refuseIfQueued(installation, entry.id);
    const id = randomUUID();
    const { files, steps = [], uncovered = [] } = place ? await plan(installation, place, scope, request, id) : {};
    const warnings =
      place || request.only !== 'conversation'
        ? [...scope.warnings, ...othersIn(installation, place, scope.since, points)]
        : [];
    const preview = {
      applied: false,
      threadId: entry.id,
      turns: conversation ? scope.turns : 0,
      root: place?.root,
      steps,
      uncovered,
      warnings,
    };
    if (!request.apply) return preview;
    const lastTurnId = points.at(-1)?.turnId ?? '';
    const record = {
      id,
      threadId: entry.id,
      at: Date.now(),
      isDone: false,
      undoes: scope.undoes,
      lastTurnId,
      files,
      conversation,
    };
    if (!files && !conversation && !scope.undoes) return { ...preview, applied: true };
    const { threadId, left } = await carryOut(installation, writeRewind(installation, record), points);
    const outcome = steps.map(
      (step): PlannedStep => (left.includes(step.path) ? { ...step, obstacle: 'conflict' } : step),
    );
    return { ...preview, applied: true, threadId, steps: outcome };
  });
}

const isRepeat = ({ undoes }: RewindRecord, { turn }: RewindRequest) => undoes !== undefined && turn === undefined;

/** A rewind that was killed is finished, unless the thread has gone on since. Either way it can then be undone. */
async function finishCutShort(installation: Installation, entry: CatalogEntry): Promise<RewindRecord | undefined> {
  const record = listRewinds(installation, entry.id).find(({ isDone }) => !isDone);
  if (!record) return undefined;
  const points = await pointsOf(installation, entry);
  // Turn ids sort by time.
  if ((points.at(-1)?.turnId ?? '') > record.lastTurnId) {
    const conversation = record.conversation?.keptId ? record.conversation : undefined;
    writeRewind(installation, { ...record, conversation, isDone: true });
    return undefined;
  }
  return { ...record, threadId: (await carryOut(installation, record, points)).threadId };
}

/** The conversation goes first, since the engine may refuse, and then no file should have changed. */
async function carryOut(installation: Installation, begun: RewindRecord, points: readonly Point[]) {
  const { conversation, undoes, files } = begun;
  let record = begun;
  try {
    if (conversation && !conversation.nextId) {
      const hasGoneOn = listRewinds(installation).some(
        ({ id, lastTurnId }) => id === undoes && begun.lastTurnId > lastTurnId,
      );
      const hasTurn = points.some(({ turnId }) => turnId === conversation.turnId);
      record = await (undoes
        ? undoConversation(installation, begun, conversation, hasGoneOn)
        : rewindConversation(installation, begun, conversation, hasTurn));
    }
  } catch (error) {
    if (!['engine_lost', 'server_silent', 'engine_timeout'].includes(codeOf(error) ?? ''))
      removeRewind(installation, begun);
    throw error;
  }
  try {
    const left = files ? await withStore(installation, files, (shadow) => restore(shadow, files.steps)) : [];
    return { threadId: record.threadId, left };
  } finally {
    writeRewind(installation, { ...record, isDone: true });
  }
}

function plan(
  installation: Installation,
  { root, store }: Place,
  scope: Scope,
  { overwrite, apply }: RewindRequest,
  id: string,
) {
  return withStore(installation, { root, store }, async (shadow) => {
    const before = await snapshot(installation, shadow);
    const steps = await planRestore(shadow, scope.spans(before), before, overwrite);
    const extras = await shadow.extrasOf(before);
    const open = steps.filter(({ obstacle }) => !obstacle);
    if (!apply || open.length === 0) return { steps, uncovered: extras.uncovered, files: undefined };
    const after = await shadow.commit(
      await shadow.treeWith(
        open.map(({ path, to }) => [path, to]),
        before,
      ),
      extras,
    );
    shadow.keep(`rewinds/${id}/before`, before);
    shadow.keep(`rewinds/${id}/after`, after);
    return { steps, uncovered: extras.uncovered, files: { root, store, before, after, steps: open } };
  });
}

function scopeOfTurn(entry: CatalogEntry, points: readonly Point[], { turn = 1, only }: RewindRequest): Scope {
  const first = pointAt(points, turn);
  const later = points.slice(first.turn - 1);
  const place = latestSaved(later);
  if (!place && only === 'files') throw noCheckpoint(first);
  const numbersOf = (isSo: (point: Point) => unknown) => later.filter(isSo).map((point) => point.turn);
  const unsaved = numbersOf(({ record }) => !record?.before || record.root !== place?.root);
  const unended = numbersOf(({ record }) => record?.before && !record.after);
  const named = (numbers: number[]) =>
    numbers.length > 5 ? count(numbers.length, 'turn') : `turn ${numbers.join(', ')}`;
  return {
    place,
    spans: (now) => spansOf(later, place?.root ?? '', now),
    conversation: { turnId: first.turnId, name: entry.name },
    turns: later.length,
    since: first.record?.startedAt ?? first.at ?? 0,
    warnings: [
      unsaved.length > 0 && `There is no checkpoint here of ${named(unsaved)}, so what changed then stays.`,
      unended.length > 0 &&
        `The end of ${named(unended)} was not saved, so its changes cannot be told from yours and count as conflicts.`,
    ].filter((warning) => warning !== false),
  };
}

function scopeOfUndo(installation: Installation, entry: CatalogEntry, points: readonly Point[]): Scope {
  const record = lastRewind(installation, entry.id);
  if (!record)
    throw new CodexyError(
      'no_rewind',
      'This thread has no rewind to take back.',
      'Name a turn to rewind to, with --turn.',
    );
  const { id: undoes, files, conversation, at, lastTurnId } = record;
  const hasGoneOn = conversation && (points.at(-1)?.turnId ?? '') > lastTurnId;
  return {
    place: files,
    spans: () => (files ? [files] : []),
    conversation: conversation && { ...conversation, nextId: undefined },
    undoes,
    turns: 0,
    since: at,
    warnings: hasGoneOn ? ['The turns since the rewind stay in a thread of their own.'] : [],
  };
}

function othersIn(
  installation: Installation,
  place: Place | undefined,
  since: number,
  points: readonly Point[],
): string[] {
  const own = new Set(points.map(({ record }) => record?.threadId));
  const kept = keptThreads(installation);
  const others = (place ? listTurns(installation) : []).filter(
    ({ threadId, root, startedAt, endedAt }) =>
      !own.has(threadId) && !kept.has(threadId) && root === place?.root && (endedAt ?? startedAt + DAY_MS) >= since,
  );
  return [...new Set(others.map(({ threadId }) => threadId))].map((id) => {
    const entry = readCatalogEntry(installation.home, id);
    return `Another task worked in this folder meanwhile: “${(entry && titleOf(entry)) || id}”. What it changed during these turns is taken back too.`;
  });
}
