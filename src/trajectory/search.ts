import type { Item } from '../thread/model.ts';
import { formatDuration, sectionTitle, withoutEscapes } from './format.ts';
import type { Section, TrajectoryRecord } from './model.ts';

let compiled = { query: '', pattern: /(?:)/ };

/** Plain text in any case. A pattern spares a lower-case copy of every output. */
export function patternOf(query: string): RegExp {
  if (query !== compiled.query) {
    compiled = { query, pattern: new RegExp(query.trim().replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'i') };
  }
  return compiled.pattern;
}

const anyHolds = (texts: readonly (string | false | undefined)[], query: string) =>
  texts.some((text) => text && patternOf(query).test(withoutEscapes(text)));

/** Whether the query is in what the record's row shows, in its ids or in its content. */
export function matches(record: TrajectoryRecord, query: string): boolean {
  const { label, kind, id, callId, summary, state, retried, durationMs, item } = record;
  const exit =
    item.kind === 'command' && item.exitCode !== undefined && `exit ${item.exitCode} exit code ${item.exitCode}`;
  const shown = [state !== 'completed' && state, retried && 'retried', exit, formatDuration(durationMs)];
  return anyHolds([label, kind, id, callId, summary, ...shown], query) || holdsText(item, query);
}

export const holdsText = (item: Item, query: string) => anyHolds([item.call?.input, ...textsOf(item)], query);

/** Whether the query is in what the turn's own row shows. */
export function matchesSection(section: Section, query: string): boolean {
  const { state, error, inherited, rolledBack, unfinished } = section;
  const marks = [inherited && 'inherited', rolledBack && 'rolled back', unfinished && 'unfinished'];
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
