import { escapeRegExp } from '../base/text.ts';
import type { Item } from '../thread/model.ts';
import { formatDuration, sectionTitle, shownState, withoutEscapes } from './format.ts';
import { detached } from './link.ts';
import type { Section, TrajectoryRecord } from './model.ts';

let compiled = { query: '', pattern: /(?:)/ };

/** Plain text in any case. A pattern spares a lower-case copy of every output. */
export function patternOf(query: string): RegExp {
  if (query !== compiled.query) {
    compiled = { query, pattern: new RegExp(escapeRegExp(query.trim()), 'i') };
  }
  return compiled.pattern;
}

const anyHolds = (texts: readonly (string | false | undefined)[], query: string) =>
  texts.some((text) => text && patternOf(query).test(withoutEscapes(text)));

const BEFORE_MATCH = 16;
const EXCERPT_LENGTH = 160;

/** Whether the query is in what the record's row shows, or in its ids. */
export function rowHolds(record: TrajectoryRecord, query: string): boolean {
  const { label, kind, id, callId, summary, state, retried, durationMs, item } = record;
  const exit =
    item.kind === 'command' && item.exitCode !== undefined && `exit ${item.exitCode} exit code ${item.exitCode}`;
  const shown = [state !== 'completed' && state, retried && 'retried', exit, formatDuration(durationMs)];
  return anyHolds([label, kind, id, callId, summary, ...shown], query);
}

export const matches = (record: TrajectoryRecord, query: string) =>
  rowHolds(record, query) || excerptOf(record.item, query) !== undefined;

/** The line of an item's content in which the query first is, from shortly before the match. */
export function excerptOf(item: Item, query: string): string | undefined {
  for (const text of [...textsOf(item), item.call?.input]) {
    const plain = withoutEscapes(text ?? '');
    const at = plain.search(patternOf(query));
    if (at >= 0) return excerptAt(plain, at);
  }
  return undefined;
}

export function excerptAt(text: string, at: number, lineBreak: RegExp = /[\r\n]/): string {
  const before =
    text
      .slice(Math.max(0, at - BEFORE_MATCH - 1), at)
      .split(lineBreak)
      .at(-1) ?? '';
  const [rest] = text.slice(at, at + EXCERPT_LENGTH).split(lineBreak);
  return detached(`${before.length > BEFORE_MATCH ? `…${before.slice(1)}` : before}${rest}`.trim());
}

/** Why a record is listed, where its row does not tell. */
export const hiddenMatch = (record: TrajectoryRecord, query: string | undefined) =>
  query && !rowHolds(record, query) ? excerptOf(record.item, query) : undefined;

/** Whether the query is in what the turn's own row shows. */
export function matchesSection(section: Section, query: string): boolean {
  const { error, inherited, rolledBack } = section;
  const state = shownState(section);
  const marks = [inherited && 'inherited', rolledBack && 'rolled back'];
  const title = sectionTitle(section);
  return anyHolds([title, title.replaceAll(',', ''), state !== 'completed' && state, error, ...marks], query);
}

function textsOf(item: Item): readonly (string | undefined)[] {
  switch (item.kind) {
    case 'command':
      return [item.command, item.output];
    case 'tool':
      return [item.input, item.output];
    case 'patch':
      return item.changes.flatMap(({ path, movedTo, diff }) => [path, movedTo, diff]);
    case 'plan':
      return item.steps.map(({ text }) => text);
    case 'subagent':
      return [item.text, item.call?.output, ...item.threadIds];
    case 'compaction':
      return [item.summary];
    default:
      return ['text' in item ? item.text : item.call?.output];
  }
}
