import { CodexyError } from '../../../base/errors.ts';
import { safeLine } from '../../../terminal/safe-text.ts';
import { paint } from '../../../terminal/style.ts';
import { truncate } from '../../../terminal/width.ts';
import { describeRecordedLimits, GROUPINGS, type UsageReport, usageTable, usageTitle } from '../../../thread/usage.ts';
import { hang, proseRows } from '../../kit/text-rows.ts';
import type { Needs } from '../context.ts';
import { reportRows } from './report-rows.ts';

const ROWS = 14;
const LABEL_WIDTH = 20;

/** A first count may take a while. The chat goes on meanwhile, and closing it ends the count. */
export async function showUsage(chat: Needs<'feed' | 'print' | 'hint' | 'say' | 'closed'>, argument: string) {
  const words: string[] = argument.toLowerCase().match(/\S+/g) ?? [];
  const by = GROUPINGS.find((grouping) => words.includes(grouping));
  const [since, ...rest] = words.filter((word) => word !== by && word !== 'by' && word !== 'since');
  if (rest.length > 0 || (since && !/^(\d|today$)/.test(since)))
    throw new CodexyError('usage', `/usage does not take "${argument}".`, `Give ${GROUPINGS.join(', ')} or a date.`);
  const caller = { signal: chat.closed, progress: chat.hint };
  const report = await chat.feed.call('usage', { by, since, limit: ROWS }, caller);
  const now = Date.now();
  chat.print(({ width }) => usageRows(report, width, now));
  for (const warning of report.warnings) chat.say('warning', warning);
}

function usageRows(report: UsageReport, width: number, now: number): string[] {
  const [heading] = usageTable(report);
  const table = usageTable(report, `  ${heading?.figures}  ${heading?.bar}  `.length + LABEL_WIDTH > width);
  const rows = table.map(({ figures, bar, label }, at) => {
    const style = at === 0 ? paint.dim : at === table.length - 1 ? paint.bold : String;
    return truncate(`  ${style(figures)}  ${paint.cyan(bar)}  ${style(safeLine(label.slice(0, 2 * width)))}`, width);
  });
  const limits = describeRecordedLimits(report, now).flatMap((text) => hang('  ', proseRows(text, width - 2)));
  return [...reportRows(usageTitle(report), [], width), ...rows, ...limits];
}
