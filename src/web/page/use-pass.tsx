import { useEffect, useState } from 'react';
import { formatProgress } from '../../trajectory/format.ts';
import type { Progress } from '../../trajectory/model.ts';
import type { Pass } from './feed.ts';

export interface Running<Data> extends Progress {
  readonly data: Partial<Data>;
  readonly stopped: boolean;
  /** Stops it and keeps what it has found, or starts it again. */
  toggle(): void;
}

const NOT_BEGUN = { progress: 0 };

/** Runs a pass over the whole thread. `delayMs` spares a pass for each letter that is typed. */
export function usePass<Data>(pass: Pass<Data> | undefined, delayMs = 0): Running<Data> {
  const [last, setLast] = useState<{ pass: Pass<Data>; state: Partial<Data> & Progress }>();
  const [halted, setHalted] = useState<{ pass: Pass<Data> | undefined }>();
  const stopped = pass !== undefined && halted?.pass === pass;
  useEffect(() => {
    if (!pass || stopped) return undefined;
    let stop: (() => void) | undefined;
    const timer = setTimeout(() => {
      stop = pass((state) => setLast({ pass, state }));
    }, delayMs);
    return () => {
      clearTimeout(timer);
      stop?.();
    };
  }, [pass, stopped, delayMs]);
  const state = last && last.pass === pass ? last.state : (NOT_BEGUN as Partial<Data> & Progress);
  return {
    data: state,
    progress: state.progress,
    problem: state.problem,
    stopped,
    toggle: () => setHalted(stopped ? undefined : { pass }),
  };
}

export function PassProgress({ of, name }: { of: Running<unknown>; name: string }) {
  if (of.problem)
    return (
      <span className="pass-problem" role="alert" title={of.problem}>
        {of.problem}
      </span>
    );
  if (of.progress === 1) return null;
  return (
    <span className="pass muted">
      {of.stopped ? (
        `Stopped at ${formatProgress(of.progress)}`
      ) : (
        <progress aria-label={`Progress of the ${name}`} value={of.progress} />
      )}
      <button type="button" aria-label={`${of.stopped ? 'Restart' : 'Stop'} the ${name}`} onClick={of.toggle}>
        {of.stopped ? 'Restart' : 'Stop'}
      </button>
    </span>
  );
}
