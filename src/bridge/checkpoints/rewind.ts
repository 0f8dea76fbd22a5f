// Goes back to before a turn, or takes that back. Nothing is replaced that a snapshot does not hold.

import { randomUUID } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { CodexyError, codeOf } from '../../base/errors.ts';
import { isFolder } from '../../base/files.ts';
import { shortHash } from '../../base/hash.ts';
import type { CatalogEntry } from '../../codex/catalog-entry.ts';
import type { Installation } from '../../codex/installation.ts';
import { restore } from '../../workspace/restore.ts';
import { type PlannedStep, planRestore } from '../../workspace/restore-plan.ts';
import { withLock } from '../lock.ts';
import { resolveThread } from '../threads/stored.ts';
import { checkpointFolder } from './records.ts';
import { refuseIfQueued, rewindConversation, undoConversation } from './rewind-conversation.ts';
import { listRewinds, type RewindRecord, removeRewind, writeRewind } from './rewind-records.ts';
import { othersIn, type Scope, scopeOfTurn, scopeOfUndo } from './rewind-scope.ts';
import { type Place, snapshot, withStore } from './store.ts';
import { type Point, pointsOf, refuseIfBusy } from './turns.ts';

export interface RewindRequest {
  readonly thread: string;
  /** Its number or its id. Without it, the last rewind is taken back. */
  readonly turn?: number | string;
  readonly only?: 'files' | 'conversation';
  /** A file that conflicts with a later edit is restored too. */
  readonly overwrite?: boolean;
  readonly apply?: boolean;
  /** The `state` of the preview that the user agreed to. */
  readonly previewed?: string;
}

export interface Rewind {
  readonly applied: boolean;
  /** Where the conversation goes on. */
  readonly threadId: string;
  /** How many turns leave the conversation. */
  readonly turns: number;
  readonly state?: string;
  readonly steps: readonly PlannedStep[];
  /** What is in the folder and in no snapshot. */
  readonly uncovered: readonly string[];
  readonly warnings: readonly string[];
}

export function rewind(installation: Installation, request: RewindRequest): Promise<Rewind> {
  const subject = { code: 'rewind', what: 'its rewinds', keptIn: checkpointFolder(installation) };
  return withLock(checkpointFolder(installation, 'locks', 'rewind'), subject, async () => {
    const finished = await finishCutShort(installation, resolveThread(installation.home, request.thread));
    if (finished) {
      const warnings = ['A rewind had been cut short. It is finished now, and nothing else was done.'];
      return {
        applied: true,
        threadId: finished.threadId,
        turns: 0,
        steps: finished.files?.steps ?? [],
        uncovered: [],
        warnings,
      };
    }
    const entry = resolveThread(installation.home, request.thread);
    const { turn, only } = request;
    const points = await pointsOf(installation, entry);
    await refuseIfBusy(installation, entry, points);
    const scope =
      turn === undefined ? scopeOfUndo(installation, entry, points, only) : scopeOfTurn(entry, points, turn, only);
    const conversation = only === 'files' ? undefined : scope.conversation;
    const place = only === 'conversation' ? undefined : scope.place;
    if (conversation) refuseIfQueued(installation, entry.id);
    const id = randomUUID();
    const {
      files,
      steps = [],
      uncovered = [],
    } = place ? await plan(installation, place, entry.cwd, scope, request, id) : {};
    const isAboutFiles = only !== 'conversation' || scope.undoes;
    const warnings = isAboutFiles ? [...scope.warnings, ...othersIn(installation, place, scope.since, points)] : [];
    const lastTurnId = points.at(-1)?.turnId ?? '';
    const state = `${lastTurnId} ${place ? shortHash(JSON.stringify(steps.map(({ path, from }) => [path, from]))) : ''}`;
    if (request.previewed?.startsWith(state) === false)
      throw new CodexyError(
        'preview_outdated',
        'The thread or its files have changed since the preview, so nothing was done.',
        'Rewind again.',
      );
    const preview = {
      applied: false,
      threadId: entry.id,
      turns: conversation ? scope.turns : 0,
      steps,
      uncovered,
      warnings,
      state,
    };
    if (!request.apply) return preview;
    const strands = scope.overwrote && steps.some(({ obstacle }) => obstacle);
    const record = {
      id,
      threadId: entry.id,
      at: Date.now(),
      isDone: false,
      undoes: scope.undoes,
      lastTurnId,
      overwrote: steps.some(({ isOverruled, obstacle }) => isOverruled && !obstacle),
      spares: { files: only === 'conversation' || strands, conversation: only === 'files' },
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
  cwd: string,
  scope: Scope,
  { overwrite, apply }: RewindRequest,
  id: string,
) {
  return withStore(installation, { root, store }, async (shadow) => {
    const before = await snapshot(installation, shadow);
    const steps = await planRestore(shadow, scope.spans(before), before, overwrite);
    const extras = await shadow.extrasOf(before);
    const keptFolder = isFolder(cwd) ? realpathSync(cwd) : undefined;
    const open = steps.flatMap((step) => (step.obstacle ? [] : { ...step, keptFolder }));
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
