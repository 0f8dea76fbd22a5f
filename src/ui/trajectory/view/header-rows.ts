import { count, formatNumber } from '../../../base/text.ts';
import { paint } from '../../../terminal/style.ts';
import { truncate } from '../../../terminal/width.ts';
import { formatDuration } from '../../../trajectory/format.ts';
import { DOT, shortLine, spread } from '../../kit/text-rows.ts';
import { type Explorer, VIEWS } from '../explorer.ts';

const TABS = { ledger: 'Ledger', time: 'Time', graph: 'Graph', statistics: 'Stats' };

export function headerRows(page: Explorer, width: number): string[] {
  const { thread, summary, counted, live, warnings, sections } = page.trajectory;
  const { view, loading } = page.state.get();
  const { query, range } = page.ledger;
  const prompt = sections.find(({ between }) => !between)?.records.find(({ kind }) => kind === 'user');
  const name = shortLine(thread.name ?? ((!page.trajectory.hasEarlier && prompt?.summary) || thread.id) ?? '');
  const origin = page.frame.depth > 0 || thread.parentId ? 'subagent ' : thread.forkedFromId ? 'fork ' : '';
  const totals = summary
    ? [
        count(summary.turns, 'turn'),
        width >= 100 && count(summary.toolCalls, 'tool call'),
        summary.totalTokens !== undefined && count(summary.totalTokens, 'token'),
      ]
    : [`counting ${Math.floor(counted * 100)}%`];
  const tabs = VIEWS.map((one, index) =>
    one === view ? paint.inverse.bold(` ${index + 1} ${TABS[one]} `) : paint.dim(` ${index + 1} ${TABS[one]} `),
  );
  const follows = page.list.following;
  const notes = [
    query && paint.cyan(`/${truncate(shortLine(query), 16)}`),
    range && view !== 'graph' && paint.cyan(`range ${formatDuration(range[1] - range[0])}`),
    loading && paint.dim('loading…'),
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
