import './ledger.css';
import { useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import type { LedgerRow } from '../../../trajectory/ledger.ts';
import { idOf, Row } from './row.tsx';
import { ROW_HEIGHT, useAnchor } from './use-anchor.ts';

interface LedgerProps {
  readonly rows: readonly LedgerRow[];
  readonly filtered: boolean;
  readonly selectedId: string | undefined;
  readonly hasEarlier: boolean;
  readonly loadingEarlier: boolean;
  onSelect(id: string): void;
  onFold(id: string): void;
  onLoadEarlier(): void;
  onOpenThread(thread: string, fromRecordId: string): void;
}

const estimateSize = () => ROW_HEIGHT;

export function Ledger(props: LedgerProps) {
  const { rows, filtered, selectedId, hasEarlier, loadingEarlier, onSelect, onFold, onLoadEarlier, onOpenThread } =
    props;
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize,
    overscan: 12,
  });
  const { following, onScroll, scrollTo } = useAnchor(scroller, rows);
  const cursor = useMemo(
    () => (selectedId ? rows.findIndex((row) => idOf(row) === selectedId) : -1),
    [rows, selectedId],
  );
  // The bar stays once all is loaded, since the rows would jump into its place.
  const [isPaged] = useState(hasEarlier);
  const toTail = () => scrollTo(virtual.getTotalSize());

  const showCursor = useEffectEvent(() => {
    if (cursor < 0 || !scroller.current) return;
    const { scrollTop, clientHeight } = scroller.current;
    scrollTo(Math.min(cursor * ROW_HEIGHT, Math.max(scrollTop, (cursor + 1) * ROW_HEIGHT - clientHeight)));
  });
  // The selection stays in view when a filter comes or goes.
  useEffect(() => showCursor(), [selectedId, filtered]);
  useEffect(() => scroller.current?.focus({ preventScroll: true }), []);

  /** Selects the row at `index`, or the next in `direction` if that is a step's boundary. */
  function select(index: number, direction: 1 | -1) {
    let at = Math.max(0, Math.min(rows.length - 1, index));
    while (rows[at]?.type === 'request') at += direction;
    const id = idOf(rows[at]);
    if (id) onSelect(id);
  }

  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    const { scrollTop, clientHeight } = event.currentTarget;
    const page = Math.floor(clientHeight / ROW_HEIGHT);
    const row = rows[cursor];
    const lastVisible = Math.floor(scrollTop / ROW_HEIGHT) + page - 1;
    const move = (by: number) => () => (row ? select(cursor + by, by > 0 ? 1 : -1) : select(lastVisible, -1));
    const fold = (wanted?: boolean) => () => {
      const foldable = row?.type === 'section' || (row?.type === 'record' && row.foldable);
      if (selectedId && foldable && row.folded !== wanted) onFold(selectedId);
    };
    const actions: Record<string, () => void> = {
      ArrowUp: move(-1),
      k: move(-1),
      ArrowDown: move(1),
      j: move(1),
      PageUp: move(-page),
      PageDown: move(page),
      ArrowLeft: fold(true),
      ArrowRight: fold(false),
      ' ': fold(),
      Home: () => select(0, 1),
      End() {
        select(rows.length, -1);
        toTail();
      },
      Enter() {
        const thread = row?.type === 'record' && row.record.threadIds?.[0];
        if (thread && selectedId) onOpenThread(thread, selectedId);
      },
    };
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  return (
    <div className="ledger">
      {isPaged && (
        <button
          type="button"
          className="ledger-earlier"
          disabled={loadingEarlier || !hasEarlier}
          onClick={onLoadEarlier}
        >
          {loadingEarlier ? 'Loading…' : hasEarlier ? '↑ Load earlier records' : 'The whole thread is loaded'}
        </button>
      )}
      <div
        ref={scroller}
        id="ledger"
        role="listbox"
        aria-label="Ledger"
        tabIndex={0}
        aria-activedescendant={cursor < 0 ? undefined : `ledger-row-${cursor}`}
        onKeyDown={onKeyDown}
        onScroll={({ currentTarget }) => {
          onScroll();
          if (hasEarlier && !filtered && currentTarget.scrollTop < 4 * ROW_HEIGHT) onLoadEarlier();
        }}
      >
        <div className="ledger-rows" style={{ height: rows.length * ROW_HEIGHT }}>
          {virtual.getVirtualItems().map(({ index }) => {
            const row = rows[index];
            return (
              row && (
                <Row
                  key={row.key}
                  row={row}
                  index={index}
                  selected={index === cursor}
                  onSelect={onSelect}
                  onFold={onFold}
                />
              )
            );
          })}
        </div>
        {rows.length === 0 && <p className="empty">{filtered ? 'No record matches.' : 'Nothing is recorded yet.'}</p>}
      </div>
      {!following && (
        <button type="button" className="ledger-tail" onClick={toTail}>
          ↓ Latest
        </button>
      )}
    </div>
  );
}
