import { type RefObject, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import type { LedgerRow } from '../../../trajectory/ledger.ts';

export const ROW_HEIGHT = 28;
const ANCHORS = 40;

/** When the rows change, keeps the tail in view while it is followed, and otherwise keeps the visible rows in place. */
export function useAnchor(scroller: RefObject<HTMLElement | null>, rows: readonly LedgerRow[]) {
  const [following, setFollowing] = useState(true);
  const seen = useRef({ rows, top: 0, following });

  function onScroll() {
    if (!scroller.current) return;
    const { scrollTop, scrollHeight, clientHeight } = scroller.current;
    const atTail = scrollHeight - scrollTop - clientHeight < ROW_HEIGHT / 2;
    const follows = atTail || (seen.current.following && scrollTop >= seen.current.top);
    seen.current = { ...seen.current, top: scrollTop, following: follows };
    setFollowing(follows);
  }

  function scrollTo(top: number) {
    scroller.current?.scrollTo({ top });
    onScroll();
  }

  const settle = useEffectEvent((next: readonly LedgerRow[]) => {
    const before = seen.current;
    seen.current = { ...before, rows: next };
    scrollTo(before.following ? next.length * ROW_HEIGHT : before.top + shift(before.rows, next, before.top));
  });
  useLayoutEffect(() => settle(rows), [rows]);

  return { following, onScroll, scrollTo };
}

function shift(before: readonly LedgerRow[], after: readonly LedgerRow[], top: number): number {
  if (before === after) return 0;
  const first = Math.floor(top / ROW_HEIGHT);
  const visible = before.slice(first, first + ANCHORS);
  const indexes = new Map(after.map(({ key }, index) => [key, index]));
  const kept = visible.filter(({ key }) => indexes.has(key));
  // The heading of a partly loaded turn moves up when its start arrives, so a record is the better anchor.
  const anchor = kept.find(({ type }) => type === 'record') ?? kept[0];
  return anchor ? ((indexes.get(anchor.key) ?? 0) - first - visible.indexOf(anchor)) * ROW_HEIGHT : 0;
}
