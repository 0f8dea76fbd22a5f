import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import { idOf, type Rows } from './rows.ts';

export const ROW_HEIGHT = 28;
const ANCHORS = 40;
/** Rows that are drawn beyond each edge. */
const SPARE_ROWS = 12;

/**
 * Says which rows to draw. When the rows change, it keeps the tail in view while it is followed, and otherwise keeps
 * the visible rows in place.
 */
export function useAnchor(scroller: RefObject<HTMLElement | null>, list: Rows, hasTail: boolean) {
  const [following, setFollowing] = useState(hasTail);
  const [first, setFirst] = useState(0);
  const [count, setCount] = useState(0);
  const seen = useRef({ list, top: 0, following });

  function onScroll() {
    if (!scroller.current) return;
    const { scrollTop, scrollHeight, clientHeight } = scroller.current;
    const atTail = scrollHeight - scrollTop - clientHeight < ROW_HEIGHT / 2;
    const follows = hasTail && (atTail || (seen.current.following && scrollTop >= seen.current.top));
    seen.current = { ...seen.current, top: scrollTop, following: follows };
    setFollowing(follows);
    setFirst(Math.floor(scrollTop / ROW_HEIGHT));
    setCount(Math.ceil(clientHeight / ROW_HEIGHT));
  }

  function scrollTo(top: number) {
    scroller.current?.scrollTo({ top });
    onScroll();
  }

  const settle = useEffectEvent(() => {
    const before = seen.current;
    seen.current = { ...before, list };
    scrollTo(
      before.following && hasTail
        ? list.entries.length * ROW_HEIGHT
        : before.top + shift(before.list, list, before.top),
    );
  });
  useLayoutEffect(() => settle(), [list]);
  const onResize = useEffectEvent(() => (seen.current.following ? settle() : onScroll()));
  useEffect(() => {
    const size = new ResizeObserver(() => onResize());
    if (scroller.current) size.observe(scroller.current);
    return () => size.disconnect();
  }, [scroller]);

  const drawn = [Math.max(0, first - SPARE_ROWS), first + count + SPARE_ROWS] as const;
  function follow() {
    seen.current = { ...seen.current, following: true };
    scrollTo(list.entries.length * ROW_HEIGHT);
  }
  return { following, drawn, onScroll, scrollTo, follow };
}

function shift(before: Rows, after: Rows, top: number): number {
  const first = Math.floor(top / ROW_HEIGHT);
  const visible = before.entries.slice(first, first + ANCHORS);
  const kept = visible.filter((row) => after.indexOf(idOf(row)) >= 0);
  // The heading of a partly loaded turn moves up when its start arrives, so a record is the better anchor.
  const anchor = kept.find(({ type }) => type === 'record') ?? kept[0];
  return anchor ? (after.indexOf(idOf(anchor)) - first - visible.indexOf(anchor)) * ROW_HEIGHT : 0;
}
