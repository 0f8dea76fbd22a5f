import { count } from '../../../base/text.ts';
import { wrapRow } from '../../../markdown/wrap.ts';
import { safeLine } from '../../../terminal/safe-text.ts';
import { paint } from '../../../terminal/style.ts';
import { truncate } from '../../../terminal/width.ts';
import type { Item, Turn } from '../../../thread/model.ts';
import { hang } from '../../kit/text-rows.ts';
import type { CallNumbers } from './call-numbers.ts';
import { callTag } from './item-rows.ts';
import type { View } from './view.ts';

const NAMED = { files: 5, commands: 3 };
const COMMAND_WIDTH = 30;

/** A negative code is that of a command that was stopped. */
const hasFailed = (item: Item) => item.kind === 'command' && item.state === 'failed' && (item.exitCode ?? 1) > 0;

/** What a finished turn's patches changed and which of its commands failed, since both may have scrolled away. */
export function closingRows({ items }: Turn, view: View, calls: CallNumbers): string[] {
  const changes = items.flatMap((item) => (item.kind === 'patch' && item.state === 'completed' ? item.changes : []));
  const files = [...new Set(changes.map(({ path, movedTo }) => view.showPath(movedTo ?? path)))];
  const failed = items.filter(hasFailed).map((item) => {
    const command = item.kind === 'command' ? safeLine(item.command.slice(0, 10 * COMMAND_WIDTH)) : '';
    return `${truncate(command, COMMAND_WIDTH)} ${callTag(calls.numberOf(item))}`;
  });
  return [
    files.length > 0 && `${paint.green(`${count(files.length, 'file')} changed:`)} ${some(files, NAMED.files)}`,
    failed.length > 0 && `${paint.red(`${count(failed.length, 'command')} failed:`)} ${some(failed, NAMED.commands)}`,
  ].flatMap((line) => (line ? hang(paint.dim('─ '), wrapRow(line, view.width - 2)) : []));
}

function some(names: readonly string[], most: number): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}
