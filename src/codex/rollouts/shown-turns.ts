// A rollout tells a turn as the model had it. This gives it as a client saw it happen.
import { parseFields, stringOf } from '../../base/fields.ts';
import { type Item, type ItemOf, isUnannounced, type Thread, type Turn } from '../../thread/model.ts';
import { runningIn, unwrap } from './decode-call.ts';

const shown = new WeakMap<Turn, Turn>();

export const shownTurns = ({ turns }: Thread): Turn[] =>
  turns
    .filter(({ rolledBack }) => !rolledBack)
    .map((turn) => {
      const made = shown.get(turn) ?? { ...turn, items: shownItems(turn) };
      shown.set(turn, made);
      return made;
    })
    .filter(({ items }) => items.length > 0);

function shownItems({ items, itemised }: Turn): Item[] {
  const busyCells = new Set(items.map(({ parentId }) => parentId));
  const said = new Set<string>();
  const isShown = (item: Item) => {
    if (item.kind === 'context' || item.kind === 'unknown') return false;
    // A goal is recorded at each step, and only its end is news.
    if (item.kind === 'notice' && item.level !== 'retry')
      return !/^Goal (active|paused): /.test(item.text) && !said.has(item.text) && said.add(item.text);
    // Its call lies before what was read.
    if (item.call && item.call.name === undefined) return !isUnannounced(item);
    if (item.kind !== 'tool' || !isUnannounced(item) || item.state === 'failed') return true;
    return !itemised && !busyCells.has(item.id);
  };
  // The engine announces a picture only once it has read it.
  const isUnseen = (item: Item) =>
    itemised && item.kind === 'image' && item.state === 'completed' && isUnannounced(item);
  return withInputs(items.map(asAnswered))
    .map((item): Item => (isUnseen(item) ? { ...item, state: 'failed' } : item))
    .filter(isShown)
    .map((item) => (item.kind === 'tool' && isUnannounced(item) ? { ...item, output: unwrap(item.output).text } : item))
    .flatMap((item) => [item, ...reasonOf(item)])
    .sort((a, b) => placeOf(a) - placeOf(b));
}

/** A transcript tells of the call, which was answered. Only the server knows whether its process still runs. */
const asAnswered = (item: Item): Item =>
  item.yielded || (item.call?.name === 'exec' && runningIn(item.call.output ?? ''))
    ? { ...item, state: 'completed' }
    : item;

/** The engine announces that a patch failed, but only the model is told why. */
function reasonOf(item: Item): Item[] {
  const { id, kind, state, call, places } = item;
  const text = kind === 'patch' && state === 'failed' && !isUnannounced(item) && unwrap(call?.output ?? '').text.trim();
  return text ? [{ id: `${id}-reason`, kind: 'notice', level: 'warning', text, state, places, call: { id } }] : [];
}

/** Calls that run side by side are written down together, and end in any order. */
const placeOf = ({ places = [], call }: Item) => places.at(call ? (call.resultPlace ?? -1) : 0)?.offset ?? 0;

/** Joins each `write_stdin` to its command. Where the command has no record of its end, they hold the rest of it. */
function withInputs(items: readonly Item[]): Item[] {
  const joined: Item[] = [];
  const sessions = new Map<string | undefined, number>();
  for (const item of items) {
    const typing = item.kind === 'tool' && item.name === 'write_stdin' && item.state !== 'running' && item;
    const given = typing ? parseFields(typing.input) : undefined;
    const at = given && sessions.get(String(given.session_id));
    if (!typing || at === undefined) {
      const session = /^Process running with session ID (\d+)$/m.exec(item.call?.output?.slice(0, 300) ?? '')?.[1];
      if (item.kind === 'command' && session) sessions.set(session, joined.length);
      joined.push(item);
      continue;
    }
    const command = joined[at] as ItemOf<'command'>;
    const inputs = [...(command.inputs ?? []).filter(Boolean), stringOf(given?.chars) ?? ''];
    const { text, exitCode } = unwrap(typing.output);
    const state = exitCode ? 'failed' : command.state;
    const rest = isUnannounced(command) && { output: command.output + text, exitCode, state };
    joined[at] = { ...command, ...rest, inputs };
  }
  return joined;
}
