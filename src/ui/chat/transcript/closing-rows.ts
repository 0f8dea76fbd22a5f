import { resolve } from 'node:path';
import { count } from '../../../base/text.ts';
import { wrapRow } from '../../../markdown/wrap.ts';
import { paint } from '../../../terminal/style.ts';
import { truncate } from '../../../terminal/width.ts';
import type { ItemOf, Turn } from '../../../thread/model.ts';
import { standingFailures } from '../../../thread/outcome.ts';
import { sizeLabel } from '../../kit/change-labels.ts';
import { DOT, hang, shortLine } from '../../kit/text-rows.ts';
import type { CallNumbers } from './call-numbers.ts';
import { callTag, MARKS } from './call-rows.ts';
import { noticeRows } from './item-rows.ts';
import { pathLink, type View } from './view.ts';

const NAMED = { files: 5, commands: 3 };
const COMMAND_WIDTH = 30;

/** What a finished turn changed and which of its commands still fail, since both may have scrolled away. */
export function closingRows(turn: Turn, view: View, calls: CallNumbers): string[] {
  const failed = standingFailures(turn);
  const command = (item: ItemOf<'command'>) =>
    `${truncate(shortLine(item.command), COMMAND_WIDTH)} ${callTag(calls.numberOf(item))}`;
  return [
    changesLine(turn, view),
    failed.length > 0 &&
      `${paint.red(`${count(failed.length, 'command')} failed:`)} ${some(failed, NAMED.commands, command)}`,
  ].flatMap((line) => (line ? hang(paint.dim('─ '), wrapRow(line, view.width - 2)) : []));
}

/** The snapshots know what commands changed too. Without them, only the patches are known. */
function changesLine({ items, checkpoint }: Turn, view: View): string {
  const changes = items.flatMap((item) => (item.kind === 'patch' && item.state === 'completed' ? item.changes : []));
  const patched = [...new Set(changes.map(({ path, movedTo }) => resolve(view.folder ?? '/', movedTo ?? path)))].sort();
  const named = (paths: readonly string[], total?: number) =>
    some(paths, NAMED.files, (path) => pathLink(view, path), total);
  const changed = (paths: readonly string[], total = paths.length) =>
    total > 0 && `${paint.green(`${count(total, 'file')} changed:`)} ${named(paths, total)}`;
  const { paths = [], size, problem } = checkpoint ?? {};
  // A patch may have gone to a file that is not saved, such as an ignored one.
  const others = size?.files === paths.length ? patched.filter((path) => !paths.includes(path)) : [];
  const mayHaveChanged = patched.length > 0 || (problem && items.some(({ kind }) => kind === 'command'));
  const parts = size
    ? [
        size.files > 0 && `${changed(paths, size.files)} (${sizeLabel(size)})`,
        others.length > 0 && `${paint.dim('patched, but unchanged or not saved:')} ${named(others)}`,
      ]
    : [changed(patched), problem !== undefined && mayHaveChanged && paint.dim('no checkpoint')];
  return parts.filter(Boolean).join(DOT);
}

/** Why a turn did not complete. Codex records an interrupt, so a turn with no recorded end lost its process. */
export function cutShortRows({ state, error, completedAt, inherited }: Turn, width: number): string[] {
  if (state === 'failed') return noticeRows('error', error ?? 'The turn failed.', width);
  if (state !== 'interrupted') return [];
  if (completedAt !== undefined || inherited) return [`${MARKS.interrupted} ${paint.yellow('Interrupted')}`];
  return noticeRows('error', 'Codex crashed or was killed during this turn. Send a message to go on from here.', width);
}

function some<Thing>(
  things: readonly Thing[],
  most: number,
  name: (thing: Thing) => string,
  total = things.length,
): string {
  return things.slice(0, most).map(name).join(', ') + (total > most ? ` and ${total - most} more` : '');
}
