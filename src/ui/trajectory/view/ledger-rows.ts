import { count, formatNumber } from '../../../base/text.ts';
import { paint, unstyled } from '../../../terminal/style.ts';
import { fit } from '../../../terminal/width.ts';
import { isFiltering } from '../../../trajectory/filter.ts';
import { formatDay, formatDuration, sectionTitle, shownState } from '../../../trajectory/format.ts';
import type { LedgerRow } from '../../../trajectory/ledger.ts';
import type { Request, Section } from '../../../trajectory/model.ts';
import { hiddenMatch } from '../../../trajectory/search.ts';
import { keyOf } from '../../kit/commands.ts';
import { scrolledTo } from '../../kit/scroll.ts';
import { DOT, proseRows, shortLine, spread } from '../../kit/text-rows.ts';
import { TRAJECTORY } from '../commands.ts';
import type { Explorer } from '../explorer.ts';
import { nameOf, STATES, stateOf, styleOf, summaryOf, took, withExcerpt } from './styles.ts';
import { barRow, LABEL_WIDTH } from './time-rows.ts';

/** The rows in view. In the time view each has its bar in place of its summary. */
export function ledgerViewRows(page: Explorer, width: number, height: number): string[] {
  const { ledger } = page;
  const { view, inspecting, loading } = page.state.get();
  const { index, rows } = ledger;
  const { hasEarlier, thread, spansDays } = page.trajectory;
  const earlier = loading
    ? 'Loading earlier records…'
    : `Earlier records: ${keyOf(TRAJECTORY.up)} loads a page, ${keyOf(TRAJECTORY.loadAll)} all`;
  const head = hasEarlier ? [paint.dim.italic(`  ${earlier}`)] : [];
  if (rows.length === 0) {
    const why =
      isFiltering(ledger.filter) || ledger.range
        ? `No loaded record matches. ${keyOf(TRAJECTORY.back)} shows all.`
        : 'Nothing is recorded yet.';
    return [...head, '', ...proseRows(why, width - 4, paint.dim).map((row) => `  ${row}`)];
  }
  const top = scrolledTo(index, ledger.window.top, height - head.length, rows.length);
  ledger.window = { top, size: height };
  const lead = top === 0 ? head : [];
  const shown = rows.slice(top, top + height - lead.length).map((row, at) => {
    const isCurrent = top + at === index;
    const mark = (text: string) =>
      isCurrent ? (inspecting ? paint.inverse.dim : paint.cyan.inverse)(`›${unstyled(text)}`) : ` ${text}`;
    if (view !== 'time') return mark(`${textOf(row, thread.cwd, width - 2, spansDays, ledger.filter.query)} `);
    if (row.type === 'request')
      return mark(textOf({ ...row, request: { ...row.request, tokens: undefined } }, thread.cwd, LABEL_WIDTH));
    const subject = row.type === 'record' ? row.record : row.section;
    return `${mark(spread(titleOf(row), paint.dim(took(subject)), LABEL_WIDTH - 2))} ${barRow(page, row)}`;
  });
  return [...lead, ...shown];
}

function titleOf(row: Exclude<LedgerRow, { type: 'request' }>): string {
  if (row.type === 'section') return paint.bold(`${row.folded ? '▸' : '▾'} ${sectionTitle(row.section)}`);
  const fold = row.foldable ? (row.folded ? '▸' : '▾') : ' ';
  return `${'  '.repeat(row.depth)} ${paint.dim(fold)}${styleOf(row.record)(nameOf(row.record))}`;
}

function textOf(row: LedgerRow, cwd: string | undefined, width: number, isDated = false, query?: string): string {
  if (row.type === 'request') return fit(paint.dim(`  ┄ ${requestText(row.request, row.section)}`), width);
  if (row.type === 'section')
    return spread(`${titleOf(row)}  ${sectionText(row.section, row.folded, isDated)}`, took(row.section), width);
  const { record } = row;
  const isAside = record.kind === 'reasoning' || record.kind === 'context' || record.kind === 'system';
  const summary = (isAside ? paint.dim : String)(summaryOf(record, cwd));
  const words = withExcerpt(summary, hiddenMatch(record, query), width);
  const right = [stateOf(record), took(record) && paint.dim(took(record))].filter(Boolean).join('  ');
  return spread(`${fit(titleOf(row), width >= 70 ? 21 : 19)} ${words}`, right, width);
}

function requestText({ step, number, tokens }: Request, { partial }: Section): string {
  // Steps are counted from the first one that is loaded.
  const parts = [
    !partial && `step ${step}`,
    number && `request ${formatNumber(number)}`,
    tokens && count(tokens.total, 'token'),
  ];
  return parts.filter(Boolean).join(' · ');
}

function sectionText(section: Section, folded: boolean, isDated: boolean): string {
  const { error, tokens, timeToFirstTokenMs, records } = section;
  const prompt = folded && records.find(({ kind }) => kind === 'user');
  const facts = [
    isDated && section.startedAt !== undefined && formatDay(section.startedAt),
    section.inherited && 'inherited',
    section.rolledBack && 'rolled back',
    section.partial && 'starts earlier',
    section.endsLater && 'ends later',
    folded && count(records.length, 'record'),
    tokens && count(tokens.total, 'token'),
    !folded && timeToFirstTokenMs !== undefined && `first token ${formatDuration(timeToFirstTokenMs)}`,
  ];
  const parts = [
    STATES[shownState(section)],
    error && paint.red(shortLine(error)),
    ...facts.map((fact) => fact && paint.dim(fact)),
    prompt && shortLine(prompt.summary),
  ];
  return parts.filter(Boolean).join(DOT);
}
