import type { Readable } from '../../base/store.ts';
import { type Filter, isFiltering } from '../../trajectory/filter.ts';
import { type LedgerRow, ledgerRows } from '../../trajectory/ledger.ts';
import type { TimeRange, Trajectory } from '../../trajectory/model.ts';
import { rememberLast } from '../kit/remember-last.ts';
import { nearestIndex } from '../kit/scroll.ts';

/** The id of the record or the section that a row shows. A request's row is only a boundary, and has none. */
const idOf = (row?: LedgerRow) =>
  row?.type === 'record' ? row.record.id : row?.type === 'section' ? row.section.id : undefined;

/** The ledger with its cursor, which is on a record and not on a place, so loading and folding leave it there. */
export class LedgerList {
  query = '';
  /** The parts of the filter besides the query. */
  only: Omit<Filter, 'query'> = {};
  /** A hit is shown among its neighbours, so the filter hides nothing. */
  isAround = false;
  range: TimeRange | undefined;
  /** The cursor stays on the last row as the thread grows. */
  following = true;
  /** The cursor's row on screen and how many rows fit, as the last frame had them. */
  window = { top: 0, size: 1 };
  readonly #trajectory: Readable<Trajectory>;
  readonly #remember = rememberLast<readonly LedgerRow[]>();
  #folded = new Set<string>();
  #cursor: { id?: string; index: number } = { index: 0 };

  constructor(trajectory: Readable<Trajectory>) {
    this.#trajectory = trajectory;
  }

  get filter(): Filter {
    const { kind, failed, file } = this.only;
    return { query: this.query.trim() || undefined, kind, failed, file };
  }

  /** What passes the filter has to be sought in the file. */
  get needsHits(): boolean {
    const { hasEarlier, hasLater = false } = this.#trajectory.get();
    return isFiltering(this.filter) && (hasEarlier || hasLater || this.isAround);
  }

  clearFilter(): void {
    [this.query, this.only, this.isAround] = ['', {}, false];
  }

  get rows(): readonly LedgerRow[] {
    const { sections } = this.#trajectory.get();
    const options = { folded: this.#folded, range: this.range, ...(this.needsHits ? {} : this.filter) };
    return this.#remember([sections, this.#folded, JSON.stringify(options)], () => ledgerRows(sections, options));
  }

  get index(): number {
    const { rows } = this;
    const { id, index } = this.#cursor;
    if (this.following) return this.#place(Infinity, -1);
    if (id !== undefined && idOf(rows[index]) === id) return index;
    const found = rows.findIndex((row) => id !== undefined && idOf(row) === id);
    if (found < 0) return this.#place(index, 1);
    // Rows came or went above the cursor, which keeps its place on screen.
    this.window.top += found - index;
    return this.#place(found, 1);
  }

  get current(): LedgerRow | undefined {
    return this.rows[this.index];
  }

  moveBy(distance: number): void {
    const from = this.index;
    const to = this.#place(from + distance, distance < 0 ? -1 : 1);
    this.following = distance > 0 && !this.#trajectory.get().hasLater && to === this.rows.findLastIndex(idOf);
  }

  /** Moves to the next row in a direction that is of a type. */
  moveToNext(type: LedgerRow['type'], direction: 1 | -1): void {
    const { rows, index } = this;
    const isNext = (row: LedgerRow, at: number) => row.type === type && (at - index) * direction > 0;
    const found = direction > 0 ? rows.findIndex(isNext) : rows.findLastIndex(isNext);
    if (found >= 0) this.moveBy(found - index);
  }

  /** Puts the cursor on a record, and undoes whatever hides it. */
  select(id: string): void {
    const find = () => this.rows.findIndex((row) => idOf(row) === id);
    if (find() < 0) this.#folded = new Set();
    if (find() < 0) this.range = undefined;
    if (find() < 0) this.clearFilter();
    this.following = false;
    this.window.top = this.#place(find(), 1) - Math.floor(this.window.size / 2);
  }

  /** Folding a record that holds nothing folds what it is in. */
  fold(wanted?: boolean): void {
    const row = this.current;
    if (!row || row.type === 'request') return;
    const folds = wanted ?? !row.folded;
    const isOwn = row.type === 'section' || (row.foldable && row.folded !== folds);
    if (!isOwn && !folds) return;
    const outer = row.type === 'record' && ((row.depth > 0 && row.record.parentId) || row.record.sectionId);
    const id = (isOwn ? idOf(row) : outer) || '';
    this.#folded = new Set(this.#folded);
    if (folds) this.#folded.add(id);
    else this.#folded.delete(id);
    this.#stayOn(id);
  }

  foldAll(): void {
    const row = this.current;
    const { sections } = this.#trajectory.get();
    const areFolded = sections.every(({ id }) => this.#folded.has(id));
    this.#folded = new Set(areFolded ? [] : sections.map(({ id }) => id));
    this.#stayOn(row?.type === 'record' ? row.record.sectionId : row?.section.id);
  }

  #stayOn(id: string | undefined): void {
    this.following = false;
    this.#cursor.id = id;
  }

  #place(wanted: number, direction: 1 | -1): number {
    const { rows } = this;
    let index = nearestIndex(wanted, rows.length);
    while (rows[index]?.type === 'request' && rows[index + direction]) index += direction;
    while (rows[index]?.type === 'request' && index > 0) index--;
    this.#cursor = { id: idOf(rows[index]) ?? this.#cursor.id, index };
    return index;
  }
}
