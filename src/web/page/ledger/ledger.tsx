import './ledger.css';
import { type KeyboardEvent, useEffect, useEffectEvent, useRef, useState } from 'react';
import type { Feed } from '../feed.ts';
import { Row } from './row.tsx';
import { idOf, type Rows } from './rows.ts';
import { ROW_HEIGHT, useAnchor } from './use-anchor.ts';

interface LedgerProps {
  readonly list: Rows;
  readonly dated: boolean;
  readonly cwd: string | undefined;
  readonly filtered: boolean;
  readonly selectedId: string | undefined;
  readonly hasEarlier: boolean;
  readonly hasLater: boolean;
  readonly loading: boolean;
  /** The rows are a search's hits, which are read from the first. */
  readonly ofHits: boolean;
  /** What to say while there is no row. */
  readonly empty: string;
  readonly onLoad: Feed['load'];
  /** `isStep` for a move by key. */
  onSelect(id: string, isStep?: boolean): void;
  onFold(id: string): void;
  onOpenThread(thread: string, fromRecordId: string): void;
}

export function Ledger(props: LedgerProps) {
  const { list, dated, filtered, selectedId, hasEarlier, hasLater, loading, ofHits } = props;
  const { onSelect, onFold, onLoad, onOpenThread } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const rows = list.entries;
  const { following, drawn, onScroll, scrollTo, follow } = useAnchor(scroller, list, !ofHits && !hasLater);
  const cursor = list.indexOf(selectedId);
  // The bar stays once all is loaded, since the rows would jump into its place.
  const [isPaged] = useState(hasEarlier || hasLater);
  // The end of a part from the middle is not the thread's, which has to be loaded first.
  const wantsTail = useRef(false);
  function toTail() {
    wantsTail.current = hasLater;
    if (hasLater) onLoad('latest');
    else follow();
  }
  const reachTail = useEffectEvent(() => wantsTail.current && toTail());
  useEffect(() => void reachTail(), [hasLater]);

  const showCursor = useEffectEvent(() => {
    if (cursor < 0 || !scroller.current) return;
    const { scrollTop, clientHeight } = scroller.current;
    const isFar = Math.abs(cursor * ROW_HEIGHT - scrollTop - clientHeight / 2) > 1.5 * clientHeight;
    if (isFar) scrollTo(cursor * ROW_HEIGHT - clientHeight / 2);
    else scrollTo(Math.min(cursor * ROW_HEIGHT, Math.max(scrollTop, (cursor + 1) * ROW_HEIGHT - clientHeight)));
  });
  // The selection stays in view when a filter comes or goes.
  useEffect(() => showCursor(), [selectedId, filtered, cursor < 0]);
  useEffect(() => {
    if (!document.activeElement?.matches('input, select')) scroller.current?.focus({ preventScroll: true });
  }, []);

  /** Selects the row at `index`, or the next in `direction` if that is a step's boundary. */
  function select(index: number, direction: 1 | -1) {
    let at = Math.max(0, Math.min(rows.length - 1, index));
    while (rows[at]?.type === 'request') at += direction;
    const id = idOf(rows[at]);
    if (id) onSelect(id, true);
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
        if (!hasLater) select(rows.length, -1);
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
          disabled={loading || !hasEarlier}
          onClick={() => onLoad('earlier')}
        >
          {loading ? 'Loading…' : hasEarlier ? '↑ Load earlier records' : 'The start of the thread'}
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
          if (hasEarlier && !filtered && currentTarget.scrollTop < 4 * ROW_HEIGHT) onLoad('earlier');
        }}
      >
        <div className="ledger-rows" style={{ height: rows.length * ROW_HEIGHT }}>
          {rows.slice(...drawn).map((row, at) => (
            <Row
              key={row.key}
              row={row}
              index={drawn[0] + at}
              selected={drawn[0] + at === cursor}
              dated={dated}
              cwd={props.cwd}
              onSelect={onSelect}
              onFold={onFold}
            />
          ))}
        </div>
        {rows.length === 0 && <p className="empty">{props.empty}</p>}
      </div>
      {hasLater && (
        <button
          type="button"
          className="ledger-earlier ledger-later"
          disabled={loading}
          onClick={() => onLoad('later')}
        >
          ↓ Load later records
        </button>
      )}
      {!following && !ofHits && (
        <button type="button" className="ledger-tail" onClick={toTail}>
          ↓ Latest
        </button>
      )}
    </div>
  );
}
