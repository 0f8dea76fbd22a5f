import { cut, oneLine } from '../base/text.ts';
import type { ThreadEvent } from './events.ts';
import { type Item, isProse, type Thread, type Turn } from './model.ts';

const QUOTED = 60;

/**
 * Brings a thread as it was `seen` when its link broke up to the latest `stored` turns. What was seen keeps its place
 * and its id, so nothing is shown twice, and only the record says how a turn ended.
 */
export function catchUp(seen: Thread, stored: readonly Turn[]): ThreadEvent[] {
  const known = new Set(seen.turns.map(({ id }) => id));
  const warnings: ThreadEvent[] = [];
  const updated = seen.turns.map((turn) => {
    if (![turn, ...turn.items].some(({ state }) => state === 'running')) return turn;
    const state = turn.state === 'running' ? 'interrupted' : turn.state;
    const record = stored.find(({ id }) => id === turn.id) ?? { ...turn, state, items: [] };
    const news = [...record.items];
    const recorded = turn.items.map((item) => take(news, item));
    const items = turn.items.flatMap((item, at) => {
      if (recorded[at]) return recorded[at];
      if (item.kind !== 'user' || !item.clientId || turn.state !== 'running') return unrecorded(item, record, news);
      // Codex announces a message a moment before it writes it, so a server that is killed in between loses it.
      const text = `The server stopped before Codex stored the message “${cut(oneLine(item.text), QUOTED)}”. Send it again.`;
      warnings.push({ type: 'warning', text });
      return [];
    });
    return { ...record, items: [...items, ...news] };
  });
  const later = stored.slice(stored.findLastIndex(({ id }) => known.has(id)) + 1);
  return [{ type: 'history', turns: [...updated, ...later], position: 'latest' }, ...warnings];
}

/** Takes an item's record out of `records`. A legacy thread's history has ids of its own, so there the text tells. */
function take(records: Item[], item: Item): Item | undefined {
  const hasItsText = (record: Item) =>
    record.kind === item.kind &&
    'text' in record &&
    'text' in item &&
    (item.state === 'running' ? item.text !== '' && record.text.startsWith(item.text) : record.text === item.text);
  const record = records.find(({ id }) => id === item.id) ?? records.find(hasItsText);
  if (record) records.splice(records.indexOf(record), 1);
  return record && { ...record, id: item.id, decision: item.decision, inputs: item.inputs };
}

/** Codex records an item when it ends, and never one that was cut short. */
function unrecorded(item: Item, { state }: Turn, news: readonly Item[]): Item[] {
  if (item.state !== 'running') return [item];
  if (state === 'running' && !isProse(item)) return [item];
  if (state === 'running' && isProse(item) && news.length === 0)
    return [{ ...item, afterGap: item.afterGap ? `${item.afterGap} … ` : '' }];
  // A command that outlived its turn may still be running. Only the server's list of them tells.
  return state === 'completed' && item.kind === 'command' ? [item] : [{ ...item, state: 'interrupted' }];
}
