import { useEffect, useEffectEvent, useMemo, useState } from 'react';
import { MOST_HITS } from '../../trajectory/filter.ts';
import { type Link, stepAmong } from '../../trajectory/link.ts';
import type { Feed } from './feed.ts';
import { usePass } from './use-pass.tsx';

/** Pages overlap by one, so that two neighbours always share a page. */
const STRIDE = MOST_HITS - 1;

/** Steps from failure to failure through the whole thread. They are looked for at the first step. */
export function useFailures(feed: Feed, from: Link | undefined, onOpen: (link: Link) => void) {
  const [skip, setSkip] = useState<number>();
  const [direction, setDirection] = useState<1 | -1>();
  const [reached, setReached] = useState<{ id?: string; words: string }>();
  const pass = usePass(
    useMemo(() => (skip === undefined ? undefined : feed.search({ failed: true, skip })), [feed, skip]),
  );

  const settle = useEffectEvent(() => {
    const { hits = [], total = 0 } = pass.data;
    if (!direction || skip === undefined || pass.progress < 1 || pass.problem) return;
    const link = stepAmong(hits, from, direction);
    const index = link ? hits.indexOf(link) : direction > 0 ? hits.length : -1;
    if (skip > 0 && index < (direction > 0 ? 1 : 0)) return setSkip(skip - STRIDE);
    if (skip + hits.length < total && index >= hits.length - (direction > 0 ? 0 : 1)) return setSkip(skip + STRIDE);
    setDirection(undefined);
    const none = `No ${direction > 0 ? 'later' : 'earlier'} failure`;
    setReached({ id: (link ?? from)?.id, words: link ? `Failure ${skip + index + 1} of ${total}` : none });
    if (link) onOpen(link);
  });
  useEffect(() => settle(), [direction, pass.data]);

  return {
    /** While a step waits for it. */
    pass: direction && pass,
    words: reached?.id === from?.id ? reached?.words : undefined,
    step(by: 1 | -1) {
      setSkip(skip ?? 0);
      setDirection(by);
      if (pass.stopped) pass.toggle();
    },
  };
}
