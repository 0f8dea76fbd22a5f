import type { Item } from '../thread/model.ts';
import type { TrajectoryRecord } from './model.ts';

let compiled = { query: '', pattern: /(?:)/ };

/** Whether the query, as plain text in any case, is in the record's label, kind, id, call id or content. */
export function matches(record: TrajectoryRecord, query: string): boolean {
  // A pattern spares a lower-case copy of every output.
  if (query !== compiled.query) {
    compiled = { query, pattern: new RegExp(query.trim().replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'i') };
  }
  const { label, kind, id, callId, summary, item } = record;
  const has = (text: string | undefined) => text !== undefined && compiled.pattern.test(text);
  return [label, kind, id, callId, summary, item.call?.input].some(has) || textsOf(item).some(has);
}

function textsOf(item: Item): readonly (string | undefined)[] {
  switch (item.kind) {
    case 'command':
      return [item.command, item.output];
    case 'tool':
      return [item.input, item.output];
    case 'patch':
      return item.changes.flatMap(({ path, diff }) => [path, diff]);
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
