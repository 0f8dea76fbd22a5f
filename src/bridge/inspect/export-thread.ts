import { CodexyError } from '../../base/errors.ts';
import type { Installation } from '../../codex/installation.ts';
import { AllTurns } from '../../codex/rollouts/all-turns.ts';
import { shownTurns } from '../../codex/rollouts/shown-turns.ts';
import { endingMarkdown, itemMarkdown, titleMarkdown } from '../../markdown/thread-markdown.ts';
import { EMPTY_THREAD, type Item, type Turn } from '../../thread/model.ts';
import type { Caller } from '../operations/operation.ts';
import { fewWarnings } from '../operations/wording.ts';
import { openNamed } from './read-thread.ts';

/** A rollout that is named by its path has its thread's name only in a record, which is looked for this far back. */
const NAME_REACH = 1_500_000;
/** Well under the longest string that Node can hold. */
const LONGEST_PAGE = 100_000_000;
/** How much of one turn's output is held at a time. */
const HELD_CHARS = 4_000_000;

/** A cursor counts the turns that were given, and the pieces of the next one. */
export async function exportThread(
  installation: Installation,
  { thread: reference, after }: { thread: string; after?: string },
  { signal, write, pageChars = LONGEST_PAGE }: Caller,
) {
  const { entry, home, path, head, thread } = await openNamed(installation, reference, NAME_REACH, signal);
  const threadId = entry?.id ?? head?.id ?? null;
  const [firstTurn = 0, firstPiece = 0] = after?.split('.').map(Number) ?? [];
  const all = new AllTurns(path, home, signal);
  let markdown = '';
  const add = async (text: string) => {
    if (write) await write(text);
    else markdown += text;
  };
  const result = (cursor: string | null) => {
    const damage = all.badLines > 0 ? [`Unreadable lines were left out: ${all.badLines}.`] : [];
    return { threadId, markdown, cursor, warnings: fewWarnings([...all.warnings, ...damage]) };
  };
  try {
    if (!after) await add(titleMarkdown({ id: threadId ?? undefined, name: entry?.name ?? thread.name }));
    let index = -1;
    for await (const turn of all.turns()) {
      if (++index < firstTurn) continue;
      let at = -1;
      for await (const piece of piecesOf(turn, all)) {
        if (++at < firstPiece && index === firstTurn) continue;
        if (markdown && markdown.length + piece.length > pageChars) return result(`${index}.${at}`);
        await add(piece);
      }
    }
    if (!after || index >= firstTurn) return result(null);
    throw new CodexyError('usage', `The thread has nothing at the cursor ${after}.`, 'Start again without it.');
  } finally {
    await all.close();
  }
}

async function* piecesOf(turn: Turn, all: AllTurns): AsyncGenerator<string> {
  if (turn.rolledBack) return;
  let items: Item[] = [];
  let held = 0;
  let isShown = false;
  for (const item of turn.items) {
    const whole = await all.whole(item);
    items.push(whole);
    held += (whole.call?.output?.length ?? 0) + ('output' in whole ? whole.output.length : 0);
    if (held < HELD_CHARS && item !== turn.items.at(-1)) continue;
    const [shown] = shownTurns({ ...EMPTY_THREAD, turns: [{ ...turn, items }] });
    isShown ||= shown !== undefined;
    for (const each of shown?.items ?? []) yield itemMarkdown(each);
    [items, held] = [[], 0];
  }
  if (isShown) yield endingMarkdown(turn);
}
