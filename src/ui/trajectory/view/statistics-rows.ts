import { count, formatNumber } from '../../../base/text.ts';
import { paint, type Style, unstyled } from '../../../terminal/style.ts';
import { fit } from '../../../terminal/width.ts';
import type { Trajectory } from '../../../trajectory/model.ts';
import { tokenBuckets } from '../../../trajectory/stats.ts';
import { keyOf } from '../../kit/commands.ts';
import { scrolledTo } from '../../kit/scroll.ts';
import { proseRows, shortLine } from '../../kit/text-rows.ts';
import { TRAJECTORY } from '../commands.ts';
import type { Explorer } from '../explorer.ts';
import { nameOf, styleOf, summaryOf, took } from './styles.ts';

export function statisticsRows(page: Explorer, width: number, height: number): string[] {
  const { hasEarlier, warnings, thread } = page.trajectory;
  const barWidth = Math.min(30, Math.floor(width / 5));
  const bar = (share: number, style: Style) => fit(style('━'.repeat(Math.ceil(share * barWidth) || 0)), barWidth);
  const { slowest } = page;
  const scope = hasEarlier ? paint.dim(`  of what is loaded; ${keyOf(TRAJECTORY.loadAll)} loads all`) : '';
  const head = [...totalRows(page.trajectory, width, bar), '', ` ${paint.bold('Slowest tools')}${scope}`];
  const tools = slowest.map((record, index) => {
    const share = (record.durationMs ?? 0) / (slowest[0]?.durationMs ?? 0);
    const row = `  ${fit(styleOf(record)(nameOf(record)), 18)}${took(record).padStart(13)} ${bar(share, styleOf(record))} ${summaryOf(record, thread.cwd)}`;
    return index === page.slowIndex ? paint.cyan.inverse(fit(`›${unstyled(row).slice(1)}`, width)) : row;
  });
  const notes = warnings.flatMap((warning) => [
    '',
    ...proseRows(warning, width - 2, paint.yellow).map((row) => ` ${row}`),
  ]);
  const rows = [...head, ...(tools.length > 0 ? tools : [paint.dim('  No tool has a recorded duration.')]), ...notes];
  return rows.slice(page.slowIndex === 0 ? 0 : scrolledTo(head.length + page.slowIndex, 0, height, rows.length));
}

function totalRows(
  { summary, counted }: Trajectory,
  width: number,
  bar: (share: number, style: Style) => string,
): string[] {
  const title = ` ${paint.bold('Whole thread')}`;
  if (!summary) return [title, paint.dim(`  Counting… ${Math.floor(counted * 100)}%`)];
  const { totalTokens, tokens, ownTokens, inheritedTokens, badLines } = summary;
  const counts = [
    count(summary.turns, 'turn'),
    count(summary.userMessages, 'prompt'),
    count(summary.assistantMessages, 'answer'),
    count(summary.toolCalls, 'tool call'),
    badLines > 0 && count(badLines, 'unreadable line'),
  ];
  const figure = (label: string, amount: number | undefined, style?: Style) =>
    amount === undefined
      ? []
      : [
          `  ${fit(shortLine(label), 18)}${formatNumber(amount).padStart(13)} ${style && totalTokens ? bar(Math.min(1, amount / totalTokens), style) : ''}`,
        ];
  const figures = [
    ...(tokens ? tokenBuckets(tokens) : []).flatMap((bucket) => figure(bucket.label, bucket.tokens, paint.blue)),
    ...figure('Total', totalTokens),
    ...(inheritedTokens
      ? [...figure('Its own', ownTokens, paint.magenta), ...figure('Inherited', inheritedTokens, paint.magenta)]
      : []),
  ];
  return [
    title,
    ...proseRows(counts.filter(Boolean).join(' · '), width - 3).map((row) => `  ${row}`),
    '',
    ` ${paint.bold('Tokens')}`,
    ...(figures.length > 0 ? figures : [paint.dim('  None were recorded.')]),
  ];
}
