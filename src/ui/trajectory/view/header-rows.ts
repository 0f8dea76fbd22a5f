import { count, formatNumber } from '../../../base/text.ts';
import { paint } from '../../../terminal/style.ts';
import { truncate } from '../../../terminal/width.ts';
import { filterWords } from '../../../trajectory/filter.ts';
import { formatDuration, formatProgress } from '../../../trajectory/format.ts';
import { countRecords } from '../../../trajectory/ledger.ts';
import { keyOf } from '../../kit/commands.ts';
import { DOT, shortLine, spread } from '../../kit/text-rows.ts';
import { TRAJECTORY } from '../commands.ts';
import { type Explorer, VIEWS } from '../explorer.ts';
import { progressText } from './hit-rows.ts';

const TABS = { ledger: 'Ledger', time: 'Time', graph: 'Graph', statistics: 'Stats' };

export function headerRows(page: Explorer, width: number): string[] {
  const { thread, summary, counted, live, warnings, sections } = page.trajectory;
  const { view, loading } = page.state.get();
  const { filter, range } = page.ledger;
  const name = shortLine(thread.title ?? thread.id ?? '');
  const share = page.trajectory.loading;
  const origin = page.frame.depth > 0 || thread.parentId ? 'subagent ' : thread.forkedFromId ? 'fork ' : '';
  const totals = summary
    ? [
        count(summary.turns, 'turn'),
        width >= 100 && count(summary.toolCalls, 'tool call'),
        summary.totalTokens !== undefined && count(summary.totalTokens, 'token'),
      ]
    : [`counting ${formatProgress(counted)}`];
  const tabs = VIEWS.map((one, index) =>
    one === view ? paint.inverse.bold(` ${index + 1} ${TABS[one]} `) : paint.dim(` ${index + 1} ${TABS[one]} `),
  );
  const follows = page.list.following;
  const notes = [
    filterWords(filter) && paint.cyan(truncate(shortLine(filterWords(filter)), 24)),
    range &&
      view !== 'graph' &&
      paint.cyan(
        `range ${formatDuration(range[1] - range[0])}, ${count(countRecords(sections, { ...filter, range }), 'record')}`,
      ),
    loading &&
      paint.dim(
        share === undefined ? 'loading…' : `loading ${formatProgress(share)} · ${keyOf(TRAJECTORY.back)} stops`,
      ),
    page.ledger.isAround && page.hits.isRunning && paint.dim(`searching ${formatProgress(page.hits.state?.progress)}`),
    page.failures.isRunning && progressText(page.failures.state, false),
    warnings.length > 0 && paint.yellow(`! ${formatNumber(warnings.length)}`),
    live && (follows ? paint.green('● following') : paint.yellow('○ not following')),
  ];
  return [
    spread(
      ` ${paint.cyan('Trajectory')}  ${paint.magenta(origin)}${paint.bold(name)}`,
      paint.dim(totals.filter(Boolean).join(' · ')),
      width - 1,
    ),
    spread(tabs.join(''), notes.filter(Boolean).join(DOT), width - 1),
  ];
}
