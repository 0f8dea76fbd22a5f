import { type Fields, fieldsOf, numberOf, parseFields, stringOf } from '../../base/fields.ts';

const STRING_LIMIT = 1024 * 1024;
const TYPE_REACH = 1024;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;

/** Milliseconds, from an ISO date or from epoch seconds. */
export function timeOf(value: unknown): number | undefined {
  return (typeof value === 'number' ? value * 1000 : Date.parse(stringOf(value) ?? '')) || undefined;
}

export interface RolloutRecord {
  readonly type: string;
  readonly payload: Fields;
  readonly at?: number;
  readonly ordinal?: number;
  /** No event goes with it, as in the header-only format before September 2025 and in a subagent's replay. */
  readonly bare?: boolean;
  readonly clipped?: boolean;
}

/** A record names its type before its bulk, so this much tells whether a line is worth parsing. */
export const startOfLine = (line: Buffer) => line.toString('latin1', 0, TYPE_REACH);

/** Strings are cut to `limit` bytes before they are parsed, so that a huge line never reaches the heap. */
export function parseRecord(line: Buffer | undefined, limit = STRING_LIMIT): RolloutRecord | 'blank' | 'bad' {
  if (!line) return 'bad';
  const kept = line.length > limit ? clipStrings(line, limit) : line;
  // Trimming takes a BOM and a CR with it.
  const text = kept.toString().trim();
  if (!text) return 'blank';
  const fields = parseFields(text);
  if (!fields) return 'bad';
  const type = stringOf(fields.type);
  const at = timeOf(fields.timestamp);
  const clipped = kept.length < line.length || undefined;
  if (type && 'payload' in fields) {
    return { type, payload: fieldsOf(fields.payload), at, ordinal: numberOf(fields.ordinal), clipped };
  }
  if (type) return { type: 'response_item', payload: fields, bare: true, clipped };
  if (stringOf(fields.id) && at) return { type: 'session_meta', payload: fields, at, bare: true };
  return fields.record_type === 'state' ? 'blank' : 'bad';
}

function clipStrings(line: Buffer, limit: number): Buffer {
  const parts: Buffer[] = [];
  let from = 0;
  for (let open = line.indexOf(QUOTE); open >= 0; ) {
    let close = line.indexOf(QUOTE, open + 1);
    while (close >= 0 && backslashesBefore(line, close) % 2 === 1) close = line.indexOf(QUOTE, close + 1);
    if (close < 0) return Buffer.concat([...parts, line.subarray(from, open + 1)]);
    if (close - open > limit) {
      parts.push(line.subarray(from, boundaryBefore(line, open + limit)));
      from = close;
    }
    open = line.indexOf(QUOTE, close + 1);
  }
  return from === 0 ? line : Buffer.concat([...parts, line.subarray(from)]);
}

function backslashesBefore(line: Buffer, at: number): number {
  let count = 0;
  while (line[at - count - 1] === BACKSLASH) count++;
  return count;
}

/** The nearest offset that splits neither an escape nor a character. */
function boundaryBefore(line: Buffer, offset: number): number {
  const slash = line.subarray(offset - 6, offset).lastIndexOf(BACKSLASH);
  let at = slash < 0 ? offset : offset - 6 + slash;
  at -= backslashesBefore(line, at) % 2;
  while (((line[at] ?? 0) & 0xc0) === 0x80) at--;
  return at;
}

const UUID_TIME = /^[\da-f]{8}-[\da-f]{4}(?=-7)/;

/** A turn's id holds its time, so a copied turn is older than the thread. Missing where the ids do not tell. */
export function isOlderThan(turnId = '', threadId = ''): boolean | undefined {
  const [turn, thread] = [turnId, threadId].map((id) => UUID_TIME.exec(id)?.[0]);
  return turn && thread ? turn < thread : undefined;
}
