// The parts that the rows of every tool call share.
import { paint } from '../../../terminal/style.ts';
import type { Decision, Item, ItemState } from '../../../thread/model.ts';
import { formatDuration } from '../../../trajectory/format.ts';
import { hang } from '../../kit/text-rows.ts';

export const MARKS: Record<ItemState, string> = {
  running: paint.cyan('◦'),
  completed: paint.green('•'),
  failed: paint.red('✗'),
  declined: paint.yellow('✗'),
  interrupted: paint.yellow('■'),
};

const ALLOWED: Partial<Record<Decision, string>> = {
  once: 'you approved',
  session: 'you approved for the session',
  prefix: 'you approved for good',
};

export const callTag = (number?: number) => (number ? paint.dim(`#${number}`) : '');

export const detailRows = (rows: readonly string[]) => hang(paint.dim('  └ '), rows, '    ');

/**
 * What ends a call's title: the user's choice, how it ended unless that was plain success, how long it took where that
 * is worth a look, and the number that `/trajectory` takes. `result` stands in for its state.
 */
export function endingOf(item: Item, number: number | undefined, result?: string): string {
  const { state, decision, durationMs = 0 } = item;
  const allowed = decision && ALLOWED[decision];
  const refused = decision && !allowed && paint.yellow('you declined');
  const ended = { running: '', completed: '', failed: paint.red('failed') }[state as string] ?? paint.yellow(state);
  const parts = [
    allowed && paint.dim(allowed),
    refused || (result ?? ended),
    durationMs >= 1000 && paint.dim(formatDuration(durationMs)),
  ];
  return [...parts.map((part) => part && `${paint.dim('·')} ${part}`), callTag(number)].filter(Boolean).join(' ');
}
