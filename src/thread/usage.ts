// A report of tokens and limits, and its words for both the shell and the chat.
import { formatAge, formatNumber, formatSpan, oneLine } from '../base/text.ts';

export const GROUPINGS = ['project', 'day', 'model', 'thread'] as const;
export type Grouping = (typeof GROUPINGS)[number];

export interface RateLimit {
  readonly name?: string;
  readonly usedPercent: number;
  readonly windowMinutes?: number;
  readonly resetsAt?: number;
}

export interface Figures {
  inputTokens: number;
  cachedInputTokens: number;
  outputTokens: number;
  totalTokens: number;
}

export interface UsageReport {
  by: Grouping;
  since: string | null;
  rows: (Figures & { key: string; label: string })[];
  omitted: number;
  total: Figures;
  limits: {
    name: string | null;
    usedPercent: number;
    windowMinutes: number | null;
    resetsAt: string | null;
    recordedAt: string;
  }[];
  warnings: string[];
}

const BAR_CELLS = 16;
const EIGHTHS = ['', ...'▏▎▍▌▋▊▉'];
const COLUMNS = {
  total: 'totalTokens',
  input: 'inputTokens',
  cached: 'cachedInputTokens',
  output: 'outputTokens',
} as const;

export function describeLimit({ name, usedPercent, windowMinutes, resetsAt }: RateLimit, now: number): string {
  const window = windowMinutes && `over ${formatSpan(windowMinutes)}`;
  const share = [`${Math.max(0, Math.round(100 - usedPercent))}% left`, window, name && `for ${name}`];
  const reset = resetsAt && resetsAt > now ? `, resets in ${formatSpan(Math.ceil((resetsAt - now) / 60_000))}` : '';
  return share.filter(Boolean).join(' ') + reset;
}

export const describeRecordedLimits = ({ limits }: UsageReport, now: number) =>
  limits.map(({ name, usedPercent, windowMinutes, recordedAt, ...limit }) => {
    const resetsAt = limit.resetsAt ? Date.parse(limit.resetsAt) : undefined;
    const text = describeLimit(
      { name: name ?? undefined, usedPercent, windowMinutes: windowMinutes ?? 0, resetsAt },
      now,
    );
    const age = formatAge(Math.max(0, now - Date.parse(recordedAt)));
    return oneLine(`Limit: ${text} (recorded ${age} ago${resetsAt && resetsAt <= now ? ', and reset since' : ''})`);
  });

export const usageTitle = ({ by, since, rows }: UsageReport) =>
  `${rows.length > 0 ? `Tokens by ${by}` : 'No tokens are recorded'}${since ? ` since ${since}` : ''}`;

/** A heading, the rows and their sum. The label comes last, so that no column depends on how wide its characters are. */
export function usageTable({ by, rows, omitted, total }: UsageReport, isNarrow = false) {
  if (rows.length === 0) return [];
  const columns = Object.entries(COLUMNS)
    .slice(0, isNarrow ? 1 : undefined)
    .map(([name, field]) => ({ name, field, width: Math.max(name.length, formatNumber(total[field]).length) }));
  const figuresOf = (row?: Figures) =>
    columns.map(({ name, field, width }) => (row ? formatNumber(row[field]) : name).padStart(width)).join('  ');
  const cells = isNarrow ? BAR_CELLS / 2 : BAR_CELLS;
  const most = rows.reduce((most, row) => Math.max(most, row.totalTokens), 1);
  const barOf = (tokens: number) => {
    const eighths = Math.max(1, Math.round((tokens / most) * cells * 8));
    return ('█'.repeat(eighths >> 3) + EIGHTHS[eighths % 8]).padEnd(cells);
  };
  const bar = ' '.repeat(cells);
  return [
    { figures: figuresOf(), bar, label: by as string },
    ...rows.map((row) => ({ figures: figuresOf(row), bar: barOf(row.totalTokens), label: oneLine(row.label) })),
    { figures: figuresOf(total), bar, label: `in all${omitted > 0 ? `, with ${formatNumber(omitted)} more` : ''}` },
  ];
}
