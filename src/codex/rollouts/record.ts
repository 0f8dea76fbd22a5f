// A rollout is outside data from many versions, so no field is trusted to exist or to have its type.

export type Fields = Readonly<Record<string, unknown>>;

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {});
export const stringOf = (value: unknown) => (typeof value === 'string' ? value : undefined);
export const numberOf = (value: unknown) => (typeof value === 'number' ? value : undefined);
export const listOf = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);
export const stringsOf = (value: unknown) => listOf(value).filter((each) => typeof each === 'string');

/** Milliseconds, from an ISO date or from epoch seconds. */
export function timeOf(value: unknown): number | undefined {
  return (typeof value === 'number' ? value * 1000 : Date.parse(stringOf(value) ?? '')) || undefined;
}

export function parseFields(text: string): Fields | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isFields(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export interface RolloutRecord {
  readonly type: string;
  readonly payload: Fields;
  readonly at?: number;
  readonly ordinal?: number;
  /** From the format before September 2025: a header, then model items with no envelope and no events. */
  readonly bare?: boolean;
}

export function parseRecord(line: Buffer): RolloutRecord | 'blank' | 'bad' {
  // Trimming takes a BOM and a CR with it.
  const text = line.toString().trim();
  if (!text) return 'blank';
  const fields = parseFields(text);
  if (!fields) return 'bad';
  const type = stringOf(fields.type);
  const at = timeOf(fields.timestamp);
  if (type && 'payload' in fields) {
    return { type, payload: fieldsOf(fields.payload), at, ordinal: numberOf(fields.ordinal) };
  }
  if (type) return { type: 'response_item', payload: fields, bare: true };
  if (stringOf(fields.id) && at) return { type: 'session_meta', payload: fields, at, bare: true };
  return fields.record_type === 'state' ? 'blank' : 'bad';
}
