import { count, formatNumber } from '../../../base/text.ts';
import { paint, type Style } from '../../../terminal/style.ts';
import { fit } from '../../../terminal/width.ts';
import { type Finding, troubleGroups, turnWords } from '../../../trajectory/findings.ts';
import { formatProgress } from '../../../trajectory/format.ts';
import type { Trajectory } from '../../../trajectory/model.ts';
import { tokenBuckets } from '../../../trajectory/stats.ts';
import { scrolledTo } from '../../kit/scroll.ts';
import { proseRows, shortLine, spread } from '../../kit/text-rows.ts';
import type { Explorer } from '../explorer.ts';
import { chosenRow, progressText } from './hit-rows.ts';
import { stretchRow } from './stretch-rows.ts';

const TONES = { bad: paint.red, good: paint.green };
const LEAD_WIDTH = 15;
/** From this width the totals are beside the findings. */
const BESIDE = 120;
const TOTALS_WIDTH = 50;

export function statisticsRows(page: Explorer, width: number, height: number): string[] {
  const { survey, trajectory } = page;
  const isBeside = width >= BESIDE;
  const [room, totalsRoom] = isBeside ? [width - TOTALS_WIDTH, TOTALS_WIDTH] : [width, width];
  const barWidth = Math.min(30, Math.floor(totalsRoom / 5));
  const bar = (share: number, style: Style) => fit(style('━'.repeat(Math.ceil(share * barWidth) || 0)), barWidth);
  const notes = trajectory.warnings.flatMap((warning) => [
    '',
    ...proseRows(warning, totalsRoom - 2, paint.yellow).map((row) => ` ${row}`),
  ]);
  const totals = [...totalRows(trajectory, totalsRoom, bar), ...notes];
  const { overview = [], failed } = survey.state ?? {};
  const progress = progressText(survey.state, survey.isStopped);
  const rows = [
    ...(progress ? [` ${progress}`] : overview.length > 3 ? [` ${stretchRow(overview, room - 2)}`] : []),
    ...(!progress && failed === 0 ? [` ${paint.green('Nothing failed.')}`, ''] : []),
  ];
  let [index, cursor] = [0, 0];
  for (const [at, { title, note, findings }] of page.groups.entries()) {
    // In a narrow window only trouble comes before the totals.
    if (!isBeside && at === troubleGroups(survey.state)) rows.push(...totals.splice(0), '');
    rows.push(fit(` ${paint.bold(title)}  ${paint.dim(note ?? '')}`, room));
    for (const finding of findings) {
      const [first = '', ...rest] = findingRows(finding, room);
      const isChosen = index++ === page.findingIndex;
      rows.push(isChosen ? chosenRow(first, room - 1) : first, ...rest);
      if (isChosen) cursor = rows.length - 1;
    }
    rows.push('');
  }
  if (!isBeside) rows.push(...totals);
  const isLast = page.findingIndex > 0 && page.findingIndex >= index - 1;
  const top =
    page.findingIndex === 0
      ? 0
      : Math.min(cursor, scrolledTo(isLast ? rows.length - 1 : cursor, 0, height, rows.length));
  if (!isBeside) return rows.slice(top);
  return Array.from({ length: height }, (_, at) => fit(rows[top + at] ?? '', room) + (totals[at] ?? ''));
}

function findingRows({ link, lead, text, detail, tone }: Finding, width: number): string[] {
  const style = tone ? TONES[tone] : String;
  const first = spread(`  ${style(fit(lead, LEAD_WIDTH))}${shortLine(text)}`, paint.dim(turnWords(link)), width - 2);
  return detail ? [first, fit(' '.repeat(LEAD_WIDTH + 2) + paint.dim(shortLine(detail)), width - 2)] : [first];
}

function totalRows(
  { summary, counted }: Trajectory,
  width: number,
  bar: (share: number, style: Style) => string,
): string[] {
  const title = ` ${paint.bold('Whole thread')}`;
  if (!summary) return [title, paint.dim(`  Counting… ${formatProgress(counted)}`)];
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
