import { CodexyError } from '../../base/errors.ts';
import { firstCharacters } from '../../base/text.ts';
import { type CatalogEntry, titleOf } from '../../codex/catalog-entry.ts';
import type { Installation } from '../../codex/installation.ts';
import { shownTurns } from '../../codex/rollouts/shown-turns.ts';
import { RolloutTail } from '../../codex/rollouts/tail.ts';
import type { Turn } from '../../thread/model.ts';
import { isRunning, statusOf } from '../../thread/task.ts';
import { sizeOf } from '../../workspace/changes.ts';
import { mergeWork } from '../../workspace/merge.ts';
import { readPresence } from '../inspect/presence.ts';
import { listedIn, resolveThread } from '../threads/stored.ts';
import { tasksByWorktree } from './prune.ts';
import { type WorktreeRecord, worktreeFinder } from './records.ts';

const TAIL_BYTES = { first: 256 * 1024, most: 32 * 1024 * 1024 };
/** A test runner, or a script that is named for tests or checks, where a command begins. */
const RUNS_TESTS =
  /(?:^|[;&|]\s*)(?:\w+=\S+ )*(?:npx |uv run |python3? (?:-m )?|(?:ba)?sh |bundle exec )?(?:(?:npm|pnpm|yarn|bun|cargo|go|make|mvn|dotnet|swift|\S*gradlew?)(?: run)? (?:test|check)|node --test|pytest|unittest|vitest|jest|mocha|rspec|ctest|tox|\S*(?:test|check)\S*\.(?:sh|py))\b/;

/** The tasks that were started on the same prompt as this one, and are not in the bin or the archive. */
export async function listAttempts(installation: Installation, { threadId }: { threadId: string }) {
  const entry = resolveThread(installation.home, threadId);
  const group = worktreeFinder(installation)(entry.cwd)?.attempts;
  if (!group)
    throw new CodexyError(
      'no_attempts',
      'This task is not one of several attempts.',
      'Start some with /attempts on the agents page.',
    );
  const isListed = listedIn(installation);
  const rows = tasksByWorktree(installation).flatMap(({ record, tasks }) => {
    const task = record.attempts === group && tasks.find(isListed);
    return task ? { record, task } : [];
  });
  const presence = await readPresence(
    installation,
    rows.map(({ task }) => task.id),
  );
  const attempts = await Promise.all(
    rows.map(({ record, task }) => readAttempt(installation, record, task, statusOf(presence(task.id)))),
  );
  return { title: titleOf(entry), attempts };
}

function endingOf(state: Turn['state'] | undefined) {
  if (state === 'completed') return 'done';
  return state === 'failed' ? 'failed' : 'stopped';
}

async function readAttempt(
  { home, env }: Installation,
  record: WorktreeRecord,
  { id, path, model }: CatalogEntry,
  live: ReturnType<typeof statusOf>,
) {
  const tail = new RolloutTail({ home, path, threadId: id }, TAIL_BYTES.first);
  const [thread, merge] = await Promise.all([
    tail.readBack(() => false, TAIL_BYTES.most),
    mergeWork(record, env).catch(() => undefined),
  ]);
  const turns = shownTurns(thread);
  const items = turns.flatMap((turn) => turn.items);
  const test = items.findLast(
    (item) => item.kind === 'command' && item.exitCode !== undefined && RUNS_TESTS.test(item.command.slice(0, 500)),
  );
  const answer = items.flatMap((item) => (item.kind === 'assistant' ? item.text : [])).at(-1);
  const state = turns.at(-1)?.state;
  const isBusy = isRunning(live) || (live === 'held' && state === 'running');
  const times = turns.map(
    ({ startedAt, completedAt = isBusy ? Date.now() : undefined }) =>
      startedAt && completedAt && completedAt - startedAt,
  );
  const isLanded = merge?.landed !== undefined && merge.files.length === 0;
  return {
    threadId: id,
    model,
    status: isBusy ? (live === 'needs-you' ? 'needs you' : 'working') : isLanded ? 'landed' : endingOf(state),
    files: merge?.files,
    size: merge && sizeOf(merge.files),
    test: test?.kind === 'command' ? { command: test.command, hasPassed: test.exitCode === 0 } : undefined,
    elapsedMs:
      tail.reading?.truncated || times.includes(undefined)
        ? undefined
        : times.reduce<number>((sum, ms) => sum + (ms ?? 0), 0),
    tokens: thread.usage?.total.total,
    answer: answer && firstCharacters(answer, 2000),
  } as const;
}
