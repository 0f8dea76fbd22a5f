import { formatDuration, formatMoment } from '../../../trajectory/format.ts';
import { colourOf } from './paint.ts';
import type { Bar } from './plot.ts';

/** `at` is the share of the plot's width that the card points to. */
export function Details({ bar, at }: { bar: Bar; at: number }) {
  const { span, record, section } = bar;
  const facts = {
    Turn: section.number,
    [record && record.startedAt === undefined ? 'Recorded' : 'Started']: formatMoment(span.start),
    Ended: span.end !== undefined && formatMoment(span.end),
    Duration: span.end !== undefined && formatDuration(span.end - span.start),
    Phase: record && span.phase,
    State: record && span.state !== 'completed' && span.state,
  };
  return (
    <div role="tooltip" className="overview-details" style={{ left: `clamp(0px, ${at * 100}% - 140px, 100% - 280px)` }}>
      <strong style={{ color: `var(--${colourOf(bar)})` }}>
        {span.phase === 'waiting' ? 'Waiting for the first token' : record?.label}
      </strong>
      {record?.summary && <p>{record.summary}</p>}
      <dl>
        {Object.entries(facts).map(
          ([label, value]) =>
            value && (
              <div key={label}>
                <dt>{label}</dt>
                <dd>{value}</dd>
              </div>
            ),
        )}
      </dl>
    </div>
  );
}
