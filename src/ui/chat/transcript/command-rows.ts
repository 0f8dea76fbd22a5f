import { count } from '../../../base/text.ts';
import { highlight } from '../../../markdown/code.ts';
import { wrapRow } from '../../../markdown/wrap.ts';
import { safeText, visibleText } from '../../../terminal/safe-text.ts';
import { paint } from '../../../terminal/style.ts';
import { textWidth, truncate } from '../../../terminal/width.ts';
import { looksOf } from '../../../thread/exploring.ts';
import { countsFailures } from '../../../thread/failure-lines.ts';
import type { ItemOf } from '../../../thread/model.ts';
import { foundNothing, isLeftRunning } from '../../../thread/outcome.ts';
import { hang } from '../../kit/text-rows.ts';
import { detailRows, endingOf, MARKS } from './call-rows.ts';
import { failureRows, outputRows } from './output-rows.ts';
import type { View } from './view.ts';

type Command = ItemOf<'command'>;

const SHOWN = { lines: 8, characters: 2000, inputs: 3 };
/** However long its ending, a title keeps this much of the command. */
const LEAST_COMMAND = 24;
const VERBS: Record<string, string> = { running: 'Running', declined: 'Run', interrupted: 'Run' };

/** One row, unless it runs, has failed or is the user's own. */
export function commandRows(item: Command, view: View, number?: number): string[] {
  const { state, output, byUser } = item;
  const width = view.width - 4;
  const isEmpty = foundNothing(item);
  const hasFailed = state === 'failed' && !isEmpty && ((item.exitCode ?? 1) > 0 || neverBegan(item));
  const details = () => {
    if (state === 'running') return outputRows(output, width, { head: 0, tail: 5 });
    if (byUser) return outputRows(output, width, { head: 20, tail: 20, call: number });
    if (view.isFull) return outputRows(output, width, { head: 4, tail: 6, call: number });
    return hasFailed || hidesFailure(item) ? failureRows(output, width, view, number) : [];
  };
  const folder = item.cwd && view.showPath(item.cwd);
  const ending = [
    folder && folder !== '.' && view.folder && paint.dim(`in ${folder}`),
    endingOf(item, number, isEmpty ? paint.dim('no match') : resultOf(item, view)),
  ];
  const title = titleRows(item, ending.filter(Boolean).join(' '), view, hasFailed ? 3 : 1);
  return [
    ...hang(`${isLeftRunning(item) ? paint.dim('◦') : MARKS[isEmpty ? 'completed' : state]} `, title),
    ...detailRows([...inputRows(item, width), ...details()]),
  ];
}

const neverBegan = ({ exitCode = 0, output }: Command) => exitCode < 0 && output.startsWith('Failed to ');

/** `npm test | tail` ends well whatever the tests did. */
const hidesFailure = ({ exitCode, command, output }: Command) =>
  exitCode === 0 &&
  command.includes('|') &&
  !looksOf(command) &&
  countsFailures(safeText(output.slice(-4000)).split('\n'));

/** A negative code is that of a command that was stopped. */
function resultOf(item: Command, { isFull }: View): string | undefined {
  const { state, exitCode, inputs } = item;
  if (neverBegan(item)) return paint.red('could not start');
  if (hidesFailure(item)) return paint.yellow('exit 0, with failures');
  if (state === 'running' && inputs?.at(-1) === '') return paint.dim('Codex waits for it');
  if (exitCode === undefined) return state === 'completed' ? paint.yellow('its end is not recorded') : undefined;
  if (state === 'failed') return paint.red(exitCode < 0 ? 'stopped' : `exit ${exitCode}`);
  return state === 'completed' && isFull ? paint.dim(`exit ${exitCode}`) : undefined;
}

function titleRows({ command, state }: Command, ending: string, { width, isFull }: View, mostRows: number): string[] {
  const verb = paint.bold(VERBS[state] ?? 'Ran');
  const lines = command.trim().split('\n');
  const painted = (text: string) => highlight(visibleText(text.slice(0, SHOWN.characters)), 'bash');
  if (isFull) {
    const shown = painted(lines.slice(0, SHOWN.lines).join('\n'));
    if (lines.length > SHOWN.lines) shown.push(paint.dim.italic(`… ${count(lines.length - SHOWN.lines, 'more line')}`));
    return wrapRow(`${verb} ${shown.join('\n')} ${ending}`.trimEnd(), width - 2);
  }
  const room = Math.max(LEAST_COMMAND, mostRows * (width - 2) - textWidth(`${verb}  ${ending}`) - 10 * (mostRows - 1));
  const script = lines
    .map((line) => line.trim())
    .filter(Boolean)
    .join('\n');
  const oneRow = (text: string) => painted(text).join(paint.dim(' ↵ '));
  const start = oneRow(script.slice(0, 2 * room));
  // What a chain ends with matters as much as how it begins.
  const end =
    textWidth(start) > room ? truncate(oneRow(script.slice(-Math.floor(room / 3))), Math.floor(room / 2)) : '';
  return wrapRow(`${verb} ${truncate(start, room - textWidth(end))}${end} ${ending}`.trimEnd(), width - 2);
}

function inputRows({ inputs = [] }: Command, width: number): string[] {
  const typed = inputs.filter(Boolean);
  const earlier = typed.length - SHOWN.inputs;
  const shown = (text: string) =>
    visibleText(text.slice(0, 2 * width))
      .replaceAll('\n', '↵')
      .replaceAll('\t', '⇥');
  return [
    ...(earlier > 0 ? [paint.dim.italic(`… ${count(earlier, 'earlier input')}`)] : []),
    ...typed.slice(-SHOWN.inputs).map((text) => `${paint.dim('typed')} ${paint.cyan(shown(text))}`),
  ].map((row) => truncate(row, width));
}
