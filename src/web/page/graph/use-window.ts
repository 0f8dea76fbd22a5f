import { useMemo, useState } from 'react';
import { GRAPH_WINDOW, graph } from '../../../trajectory/graph.ts';
import type { Trajectory, TrajectoryRecord } from '../../../trajectory/model.ts';
import type { Feed } from '../feed.ts';
import type { List } from '../use-list.ts';

/** A move keeps a few records of the last window, so that the edges at their border can be seen. */
const STRIDE = GRAPH_WINDOW - 20;

/** The records that are drawn. It follows the tail until it is tied to a record, which earlier pages do not move. */
export function useWindow(
  { sections, hasEarlier, hasLater }: Trajectory,
  list: List<TrajectoryRecord>,
  onLoad: Feed['load'],
) {
  const records = list.entries;
  const indexes = { get: (id: string) => (list.indexOf(id) < 0 ? undefined : list.indexOf(id)) };
  const [tie, setTie] = useState<{ id: string; offset: number }>();
  /** The record to bring into sight. Each request is a new object. */
  const [spot, setSpot] = useState<{ id: string }>();
  const wanted = tie ? (indexes.get(tie.id) ?? Infinity) + tie.offset : Infinity;
  const start = Math.max(0, Math.min(wanted, records.length - GRAPH_WINDOW));
  const end = Math.min(records.length, start + GRAPH_WINDOW);
  const flow = useMemo(() => graph(sections, { end }), [sections, end]);

  function tieTo(index: number, offset: number, reveal: boolean) {
    const id = records[index]?.id;
    if (id === undefined) return;
    setTie({ id, offset });
    setSpot(reveal ? { id } : undefined);
  }

  return {
    records,
    indexes,
    flow,
    start,
    spot,
    following: !tie,
    follow() {
      if (hasLater) onLoad('latest');
      setTie(undefined);
      setSpot(undefined);
    },
    hold: () => tieTo(start, 0, false),
    show(id: string | undefined) {
      const index = indexes.get(id ?? '');
      if (index !== undefined) tieTo(index, index >= start && index < end ? start - index : -GRAPH_WINDOW / 2, true);
    },
    back() {
      if (start < STRIDE && hasEarlier) onLoad('earlier');
      tieTo(start, -STRIDE, true);
    },
    forward() {
      if (records.length - end < STRIDE && hasLater) onLoad('later');
      tieTo(end - 1, STRIDE - GRAPH_WINDOW + 1, true);
    },
  };
}

export type RecordWindow = ReturnType<typeof useWindow>;
