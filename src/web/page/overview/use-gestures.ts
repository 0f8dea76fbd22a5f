import {
  type KeyboardEvent,
  type PointerEvent,
  type RefObject,
  useEffect,
  useEffectEvent,
  useRef,
  useState,
} from 'react';
import { panned, zoomed } from '../../../trajectory/timeline.ts';
import type { Interval } from './axis.ts';
import { FOOT, HEAD } from './paint.ts';
import { type Bar, barAt, barsIn, type Plot } from './plot.ts';

export interface Choice {
  readonly selectedId?: string | undefined;
  /** In times. */
  readonly range?: Interval | undefined;
  onRange(range: [number, number] | undefined): void;
  onSelect(id: string): void;
}

/** Pixels: a pointer that moves less has clicked, and a bar this near is under it. */
const SLACK = 4;
const KEY_ZOOM = 1.5;
const RIGHT_BUTTON = 2;

/** What the mouse and the keys do on the plot. Every interval that it returns is in places. */
export function useGestures(
  surface: RefObject<HTMLElement | null>,
  plot: Plot,
  choice: Choice,
  selected: Bar | undefined,
) {
  const { axis } = plot;
  // Kept as times, since places move when the thread grows or an earlier page arrives.
  const [times, setTimes] = useState<Interval | 'latest' | 'whole'>('latest');
  const [hovered, setHovered] = useState<Bar>();
  const [sweep, setSweep] = useState<Interval>();
  const drag = useRef<{ button: number; x: number; place: number; view: Interval; moved: boolean }>(undefined);
  const placesOf = ([from, to]: Interval): Interval => [axis.place(from), axis.place(to)];
  const chosen = times === 'latest' ? plot.latest : times === 'whole' ? axis.bounds : placesOf(times);
  // Another part of the thread may have been loaded in place of the one that was in view.
  const view = chosen[1] < axis.bounds[0] || chosen[0] > axis.bounds[1] ? plot.latest : chosen;
  const length = view[1] - view[0];

  function show([from, to]: Interval) {
    const whole = to - from >= (axis.bounds[1] - axis.bounds[0]) * 0.999;
    setTimes(whole ? 'whole' : [axis.time(from), axis.time(to)]);
    setHovered(undefined);
  }
  const zoom = (factor: number, anchor = view[0] + length / 2) => show(zoomed(view, factor, anchor, axis.bounds));
  const pan = (by: number, from = view) => show(panned(from, by, axis.bounds));

  function locate({ clientX, clientY }: { clientX: number; clientY: number }) {
    const box = surface.current?.getBoundingClientRect() ?? new DOMRect();
    const perPixel = length / box.width;
    const place = view[0] + Math.min(Math.max(clientX - box.left, 0), box.width) * perPixel;
    const height = (clientY - box.top - HEAD) / (box.height - HEAD - FOOT);
    return { place, perPixel, bar: () => barAt(plot, place, height, SLACK * perPixel) };
  }

  // React listens to the wheel passively, and so could not keep the page from scrolling.
  useEffect(() => {
    const element = surface.current;
    const onWheel = (event: WheelEvent) => {
      event.preventDefault();
      const { place, perPixel } = locate(event);
      if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan(event.deltaX * perPixel);
      else zoom(2 ** (-event.deltaY / 240), place);
    };
    element?.addEventListener('wheel', onWheel, { passive: false });
    return () => element?.removeEventListener('wheel', onWheel);
  });

  function reveal(bar: Bar | undefined) {
    if (bar && (bar.to < view[0] || bar.from > view[1])) pan(bar.from - view[0] - length / 2);
  }

  const revealSelected = useEffectEvent(() => reveal(selected));
  useEffect(() => revealSelected(), [selected?.span.id]);

  function select(bar: Bar | undefined) {
    if (bar) choice.onSelect(bar.span.id);
  }

  const setRange = (a: number, b: number) =>
    choice.onRange([Math.floor(axis.time(Math.min(a, b))), Math.ceil(axis.time(Math.max(a, b)))]);

  function step(by: 1 | -1) {
    const records = barsIn(plot, axis.bounds).filter((bar) => bar.record);
    const at = records.findIndex((bar) => bar.span.id === choice.selectedId);
    const next = at < 0 ? records.find((bar) => bar.to >= view[0]) : records[at + by];
    if (!next) return;
    reveal(next);
    select(next);
    setHovered(next);
  }

  /** Moves the range's end. A new range starts at the selected record, or else at the view's edge. */
  function stretch(by: 1 | -1) {
    const start = selected?.from ?? view[by > 0 ? 0 : 1];
    const [from, to] = choice.range ? placesOf(choice.range) : [start, start];
    setRange(from, Math.min(Math.max(to + (by * length) / 20, axis.bounds[0]), axis.bounds[1]));
  }

  const keys: Record<string, ((shift: boolean) => void) | undefined> = {
    ArrowLeft: (shift) => (shift ? stretch(-1) : step(-1)),
    ArrowRight: (shift) => (shift ? stretch(1) : step(1)),
    PageUp: () => pan(-length / 2),
    PageDown: () => pan(length / 2),
    '+': () => zoom(KEY_ZOOM),
    '=': () => zoom(KEY_ZOOM),
    '-': () => zoom(1 / KEY_ZOOM),
    '0': () => show(axis.bounds),
    Escape: choice.range && (() => choice.onRange(undefined)),
  };

  function endDrag() {
    drag.current = undefined;
    setSweep(undefined);
  }

  const handlers = {
    onPointerDown(event: PointerEvent) {
      event.currentTarget.setPointerCapture(event.pointerId);
      drag.current = { button: event.button, x: event.clientX, place: locate(event).place, view, moved: false };
    },
    onPointerMove(event: PointerEvent) {
      const { place, perPixel, bar } = locate(event);
      const held = drag.current;
      if (!held) return setHovered(bar());
      held.moved ||= Math.abs(event.clientX - held.x) > SLACK;
      if (!held.moved) return;
      setHovered(undefined);
      if (held.button === 0) setSweep([Math.min(held.place, place), Math.max(held.place, place)]);
      else pan((held.x - event.clientX) * perPixel, held.view);
    },
    onPointerUp(event: PointerEvent) {
      const held = drag.current;
      endDrag();
      if (held?.button === RIGHT_BUTTON && !held.moved) choice.onRange(undefined);
      if (held?.button !== 0) return;
      const { place, bar } = locate(event);
      if (held.moved) setRange(held.place, place);
      else select(bar());
    },
    onPointerCancel: endDrag,
    onPointerLeave: () => setHovered(undefined),
    onBlur: () => setHovered(undefined),
    onContextMenu: (event: { preventDefault(): void }) => event.preventDefault(),
    onKeyDown(event: KeyboardEvent) {
      const action = keys[event.key];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      event.stopPropagation();
      action(event.shiftKey);
    },
  };

  const range = sweep ?? (choice.range && placesOf(choice.range));
  return { view, range, hovered, handlers, showAll: view === axis.bounds ? undefined : () => show(axis.bounds) };
}
