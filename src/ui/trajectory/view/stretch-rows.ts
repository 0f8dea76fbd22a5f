import { paint } from '../../../terminal/style.ts';
import type { Stretch } from '../../../trajectory/survey.ts';

const HEIGHTS = '▁▂▃▄▅▆';

/** The whole thread in one row: the height is the number of records, and `✗` a failure. `loaded` is a range of turns. */
export function stretchRow(overview: readonly Stretch[], cells: number, loaded?: { from: number; to: number }): string {
  const most = Math.max(...overview.map(({ records }) => records));
  const { from = Infinity, to = -Infinity } = loaded ?? {};
  return Array.from({ length: cells }, (_, cell) => {
    const start = Math.floor((cell * overview.length) / cells);
    const own = overview.slice(start, Math.max(start + 1, Math.floor(((cell + 1) * overview.length) / cells)));
    const isLoaded = own.some(({ link: { turn = 0 }, turns }) => turn <= to && turn + turns > from);
    if (own.some(({ failures }) => failures > 0)) return (isLoaded ? paint.red.inverse : paint.red)('✗');
    const height = Math.ceil((Math.max(...own.map(({ records }) => records)) / most) * HEIGHTS.length) - 1;
    return (isLoaded ? paint.cyan : paint.dim)(HEIGHTS[height] ?? ' ');
  }).join('');
}
