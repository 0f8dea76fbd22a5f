import { count, formatNumber } from '../../../base/text.ts';
import { paint, unstyled } from '../../../terminal/style.ts';
import { fit } from '../../../terminal/width.ts';
import { turnWords } from '../../../trajectory/findings.ts';
import { formatProgress, withoutFolder } from '../../../trajectory/format.ts';
import { keyOf } from '../../kit/commands.ts';
import { scrolledTo } from '../../kit/scroll.ts';
import { shortLine, spread } from '../../kit/text-rows.ts';
import { TRAJECTORY } from '../commands.ts';
import type { Explorer } from '../explorer.ts';
import { nameOf, STATES, styleOf, took, withExcerpt } from './styles.ts';

/** How far a pass has come, unless it is through. */
export function progressText(state: { progress: number; problem?: string } | undefined, isStopped: boolean): string {
  const share = formatProgress(state?.progress);
  if (state?.problem) return paint.yellow(shortLine(state.problem));
  if (state?.progress === 1) return '';
  return paint.yellow(isStopped ? `stopped at ${share}` : `reading ${share} · ${keyOf(TRAJECTORY.back)} stops`);
}

export const chosenRow = (row: string, width: number) => paint.cyan.inverse(fit(`›${unstyled(row).slice(1)}`, width));

/** What passes the filter in a thread that is not loaded whole. */
export function hitRows({ hits: search, ledger, trajectory }: Explorer, width: number, height: number): string[] {
  const { hits = [], total = 0, progress } = search.state ?? {};
  const page = total > hits.length && hits.length > 0;
  const title = [
    paint.bold(`${count(total, 'record')} ${progress === 1 ? 'in the whole thread' : 'so far'}`),
    page && paint.dim(`${formatNumber(search.skip + 1)} to ${formatNumber(search.skip + hits.length)} here`),
    progressText(search.state, search.isStopped),
  ];
  const top = scrolledTo(search.index, search.top, height - 1, hits.length);
  [search.top, ledger.window.size] = [top, height - 1];
  const rows = hits.slice(top, top + height - 1).map((link, at) => {
    const name = fit(styleOf(link)(nameOf(link)), 17);
    const right = [STATES[link.state], took(link) && paint.dim(took(link))].filter(Boolean).join('  ');
    const words = withExcerpt(shortLine(withoutFolder(trajectory.thread.cwd, link.summary)), link.excerpt, width);
    const row = spread(`  ${paint.dim(fit(turnWords(link), 12))}${name} ${words}`, right, width - 1);
    return top + at === search.index ? chosenRow(row, width) : row;
  });
  return [` ${title.filter(Boolean).join('  ')}`, ...rows];
}
