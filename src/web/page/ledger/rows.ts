import type { LedgerRow } from '../../../trajectory/ledger.ts';
import type { Link } from '../../../trajectory/link.ts';
import type { List } from '../use-list.ts';

/** A match from anywhere in the thread, whose record may not be loaded. */
export interface HitRow {
  readonly type: 'hit';
  readonly key: string;
  readonly link: Link;
}

export type AnyRow = LedgerRow | HitRow;
export type Rows = List<AnyRow>;

/** A step's boundary has none, and cannot be selected. */
export function idOf(row: AnyRow | undefined): string | undefined {
  if (row?.type === 'hit') return row.link.id;
  if (row?.type === 'record') return row.record.id;
  return row?.type === 'section' ? row.section.id : undefined;
}
