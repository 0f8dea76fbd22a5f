import { resolve } from 'node:path';
import { count } from '../../../base/text.ts';
import { wrapRow } from '../../../markdown/wrap.ts';
import { paint } from '../../../terminal/style.ts';
import { truncate } from '../../../terminal/width.ts';
import type { ItemOf, Turn } from '../../../thread/model.ts';
import { standingFailures } from '../../../thread/outcome.ts';
import { hang, shortLine } from '../../kit/text-rows.ts';
import type { CallNumbers } from './call-numbers.ts';
import { callTag, MARKS } from './call-rows.ts';
import { noticeRows } from './item-rows.ts';
import { pathLink, type View } from './view.ts';

const NAMED = { files: 5, commands: 3 };
const COMMAND_WIDTH = 30;

/** What a finished turn's patches changed and which of its commands still fail, since both may have scrolled away. */
export function closingRows(turn: Turn, view: View, calls: CallNumbers): string[] {
  const changes = turn.items.flatMap((item) =>
    item.kind === 'patch' && item.state === 'completed' ? item.changes : [],
  );
  const files = [...new Set(changes.map(({ path, movedTo }) => resolve(view.folder ?? '/', movedTo ?? path)))].sort();
  const failed = standingFailures(turn);
  const file = (path: string) => pathLink(view, path);
  const command = (item: ItemOf<'command'>) =>
    `${truncate(shortLine(item.command), COMMAND_WIDTH)} ${callTag(calls.numberOf(item))}`;
  return [
    files.length > 0 && `${paint.green(`${count(files.length, 'file')} changed:`)} ${some(files, NAMED.files, file)}`,
    failed.length > 0 &&
      `${paint.red(`${count(failed.length, 'command')} failed:`)} ${some(failed, NAMED.commands, command)}`,
  ].flatMap((line) => (line ? hang(paint.dim('─ '), wrapRow(line, view.width - 2)) : []));
}

/** Why a turn did not complete. Codex records an interrupt, so a turn with no recorded end lost its process. */
export function cutShortRows({ state, error, completedAt, inherited }: Turn, width: number): string[] {
  if (state === 'failed') return noticeRows('error', error ?? 'The turn failed.', width);
  if (state !== 'interrupted') return [];
  if (completedAt !== undefined || inherited) return [`${MARKS.interrupted} ${paint.yellow('Interrupted')}`];
  return noticeRows('error', 'Codex crashed or was killed during this turn. Send a message to go on from here.', width);
}

function some<Thing>(things: readonly Thing[], most: number, name: (thing: Thing) => string): string {
  return things.slice(0, most).map(name).join(', ') + (things.length > most ? ` and ${things.length - most} more` : '');
}
