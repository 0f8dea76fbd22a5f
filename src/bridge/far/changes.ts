// A feed's state crosses a link once, and after that only what has changed in it.
import { type Fields, isFields } from '../../base/fields.ts';

/**
 * A string is added to a text. An object has a change for some fields, or for some places of a list. `[value]` is a new
 * value and `[]` none. `[0, ...pieces]` builds a list anew.
 */
export type Change = string | { readonly [key: string]: Change } | [] | [value: unknown] | [0, Piece, ...Piece[]];
/** A stretch of the old list, one of its entries changed, or a new entry. */
type Piece = [from: number, count: number] | { readonly at: number; readonly change: Change } | [value: unknown];

const keyOf = (entry: unknown) => (isFields(entry) && typeof entry.id === 'string' ? entry.id : undefined);

/** What is unchanged is known by its identity, so this costs little more than the change. */
export function changeOf(before: unknown, after: unknown): Change | undefined {
  if (Object.is(before, after)) return undefined;
  if (typeof before === 'string' && typeof after === 'string' && before && after.startsWith(before))
    return after.slice(before.length);
  if (Array.isArray(before) && Array.isArray(after)) {
    const isInPlace = before.length === after.length && after.every((entry, at) => keyOf(entry) === keyOf(before[at]));
    return isInPlace ? changesIn(before, after, after.keys()) : rebuilt(before, after);
  }
  if (isFields(before) && isFields(after)) return changesIn(before, after, Object.keys({ ...before, ...after }));
  return after === undefined ? [] : [after];
}

function changesIn(before: object, after: object, keys: Iterable<string | number>): Change | undefined {
  const changes: [string | number, Change][] = [];
  for (const key of keys) {
    const change = changeOf(own(before, key), own(after, key));
    if (change !== undefined) changes.push([key, change]);
  }
  return changes.length > 0 ? Object.fromEntries(changes) : undefined;
}

const own = (holder: object, key: string | number) =>
  Object.hasOwn(holder, key) ? (holder as Fields)[key] : undefined;

function rebuilt(before: readonly unknown[], after: readonly unknown[]): Change {
  const places = new Map(before.map((entry, at) => [keyOf(entry) ?? entry, at]));
  const pieces: Piece[] = [];
  for (const entry of after) {
    const at = places.get(keyOf(entry) ?? entry);
    const change = at === undefined ? undefined : changeOf(before[at], entry);
    const last = pieces.at(-1);
    if (at === undefined) pieces.push([entry]);
    else if (change !== undefined) pieces.push({ at, change });
    else if (Array.isArray(last) && last.length === 2 && last[0] + last[1] === at) last[1]++;
    else pieces.push([at, 1]);
  }
  const [first, ...others] = pieces;
  return first ? [0, first, ...others] : [[]];
}

/** Unchanged parts keep their identity. It throws where the change does not fit. */
export function applyChange(before: unknown, change: Change): unknown {
  if (typeof change === 'string') return typeof before === 'string' ? before + change : misfit();
  if (Array.isArray(change)) {
    if (change.length < 2) return change[0];
    return Array.isArray(before) ? (change.slice(1) as Piece[]).flatMap((piece) => entriesOf(before, piece)) : misfit();
  }
  if (!isFields(change)) return misfit();
  if (Array.isArray(before)) {
    const list = before.slice();
    for (const [key, inner] of Object.entries(change)) {
      const at = Number(key);
      list[at] = at in before ? applyChange(before[at], inner) : misfit();
    }
    return list;
  }
  if (!isFields(before)) return misfit();
  const changed = Object.entries(change).map(([key, inner]) => [key, applyChange(own(before, key), inner)]);
  return { ...before, ...Object.fromEntries(changed) };
}

function entriesOf(before: readonly unknown[], piece: Piece): unknown[] {
  if (!Array.isArray(piece)) return [applyChange(before[piece.at], piece.change)];
  return piece.length === 2 ? before.slice(piece[0], piece[0] + piece[1]) : [piece[0]];
}

function misfit(): never {
  throw new Error('a change does not fit the state');
}
