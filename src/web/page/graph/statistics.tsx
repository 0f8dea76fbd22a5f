import { useMemo } from 'react';
import { formatCount, formatDuration } from '../../../trajectory/format.ts';
import type { Trajectory } from '../../../trajectory/model.ts';
import { slowestTools, tokenBuckets } from '../../../trajectory/stats.ts';

const BUCKET_COLOURS: Record<string, string> = {
  Input: 'user',
  'Cached input': 'system',
  Output: 'assistant',
  Reasoning: 'reasoning',
};
const RANKS = 5;

export function Statistics({ trajectory, onSelect }: { trajectory: Trajectory; onSelect(id: string): void }) {
  const { sections, summary, hasEarlier } = trajectory;
  const slowest = useMemo(() => slowestTools(sections, RANKS), [sections]);
  const buckets = tokenBuckets(summary?.tokens).map((bucket) => ({
    ...bucket,
    background: `var(--${BUCKET_COLOURS[bucket.label] ?? 'unknown'})`,
  }));
  return (
    <div className="graph-statistics">
      {slowest.length > 0 && (
        <section aria-label="Slowest tools">
          <h3>{hasEarlier ? 'Slowest loaded' : 'Slowest tools'}</h3>
          {slowest.map(({ id, kind, label, summary, durationMs }) => (
            <button key={id} type="button" title={summary} onClick={() => onSelect(id)}>
              <span style={{ color: `var(--${kind})` }}>{label}</span> <b>{formatDuration(durationMs)}</b>
            </button>
          ))}
        </section>
      )}
      {buckets.length > 0 && (
        <section aria-label="Token buckets">
          <h3>Tokens</h3>
          <div className="graph-buckets">
            {buckets.map(({ label, tokens, background }) => (
              <i key={label} style={{ flexGrow: tokens, background }} />
            ))}
          </div>
          {buckets.map(({ label, tokens, background }) => (
            <span key={label} className="graph-bucket">
              <i style={{ background }} />
              {label} <b>{formatCount(tokens)}</b>
            </span>
          ))}
        </section>
      )}
    </div>
  );
}
