import { formatCount, formatDuration } from '../../../trajectory/format.ts';
import type { Link } from '../../../trajectory/link.ts';
import type { Summary } from '../../../trajectory/model.ts';
import { tokenBuckets } from '../../../trajectory/stats.ts';
import { bucketColour } from '../marks.tsx';

const RANKS = 5;

interface StatisticsProps {
  readonly summary: Summary | undefined;
  readonly slowest: readonly Link[] | undefined;
  onOpen(link: Link): void;
}

export function Statistics({ summary, slowest = [], onOpen }: StatisticsProps) {
  const buckets = tokenBuckets(summary?.tokens).map((bucket) => ({
    ...bucket,
    background: `var(--${bucketColour(bucket.label)})`,
  }));
  return (
    <div className="graph-statistics">
      {slowest.length > 0 && (
        <section aria-label="Slowest tools">
          <h3>Slowest tools</h3>
          {slowest.slice(0, RANKS).map((link) => (
            <button key={link.id} type="button" title={link.summary} onClick={() => onOpen(link)}>
              <span style={{ color: `var(--${link.kind})` }}>{link.label}</span>{' '}
              <b>{formatDuration(link.durationMs)}</b>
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
