import { useEffect, useEffectEvent, useState } from 'react';
import { replayDelay } from '../../../trajectory/graph.ts';
import type { RecordWindow } from './use-window.ts';

/** Walks the records from the window's first to the thread's last, and takes the window along. */
export function useReplay({ records, indexes, start, show }: RecordWindow, paused: boolean) {
  const [reachedId, setReachedId] = useState<string>();
  const [speed, setSpeed] = useState(1);
  const at = indexes.get(reachedId ?? '');
  const [reached, next] = at === undefined ? [] : [records[at], records[at + 1]];
  const delay = reached ? replayDelay(reached, next, speed) : 0;

  const advance = useEffectEvent(() => {
    setReachedId(next?.id);
    show(next?.id);
  });
  useEffect(() => {
    if (reachedId === undefined || paused) return;
    const timer = setTimeout(advance, delay);
    return () => clearTimeout(timer);
  }, [reachedId, paused, delay]);

  return {
    /** The index of the last record reached, while a replay is on. */
    at,
    hop: next && { toId: next.id, delay },
    speed,
    setSpeed,
    play() {
      setReachedId(records[start]?.id);
      show(records[start]?.id);
    },
    stop: () => setReachedId(undefined),
  };
}

export type Replay = ReturnType<typeof useReplay>;
