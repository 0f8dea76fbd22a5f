import type { Tokens } from '../../../thread/model.ts';
import { formatCount } from '../../../trajectory/format.ts';
import { tokenBuckets } from '../../../trajectory/stats.ts';
import { tinted } from '../marks.tsx';

const COLOURS: readonly (readonly [RegExp, string])[] = [
  [/^cache/i, 'system'],
  [/input/i, 'user'],
  [/reason/i, 'reasoning'],
  [/output/i, 'assistant'],
];

export function TokenBar({ tokens, title }: { tokens: Tokens; title: string }) {
  const buckets = tokenBuckets(tokens).map((bucket) => ({
    ...bucket,
    tint: tinted(COLOURS.find(([name]) => name.test(bucket.label))?.[1] ?? 'muted'),
  }));
  return (
    <section className="token-bar" aria-label={title}>
      <h3>
        {title} · {formatCount(tokens.total)}
      </h3>
      <div>
        {buckets.map(
          ({ label, tokens, tint }) => tokens > 0 && <span key={label} style={{ ...tint, flexGrow: tokens }} />,
        )}
      </div>
      <ul>
        {buckets.map(({ label, tokens, tint }) => (
          <li key={label} style={tint}>
            <span className="muted">{label}</span> {formatCount(tokens)}
          </li>
        ))}
      </ul>
    </section>
  );
}
