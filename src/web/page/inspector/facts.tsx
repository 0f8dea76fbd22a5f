import type { Tokens } from '../../../thread/model.ts';
import { formatCount } from '../../../trajectory/format.ts';
import type { Fact } from '../../../trajectory/inspect.ts';
import { tokenBuckets } from '../../../trajectory/stats.ts';
import { bucketColour, tinted } from '../marks.tsx';

const tintOf = (label: string) => tinted(bucketColour(label));

/** The facts end with a total of tokens and its buckets, which are drawn as a bar. */
export function Facts({ facts, tokens }: { facts: readonly Fact[]; tokens: Tokens | undefined }) {
  const total = tokens && facts.find(({ label }) => /\btokens$/i.test(label));
  const buckets = tokens ? tokenBuckets(tokens) : [];
  return (
    <>
      <dl className="inspector-facts">
        {facts.slice(0, total && facts.indexOf(total)).map(({ label, value }) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {total && (
        <section className="token-bar" aria-label={total.label}>
          <h3>
            {total.label} · {total.value}
          </h3>
          <div>
            {buckets.map(
              ({ label, tokens }) => tokens > 0 && <span key={label} style={{ ...tintOf(label), flexGrow: tokens }} />,
            )}
          </div>
          <ul>
            {buckets.map(({ label, tokens }) => (
              <li key={label} style={tintOf(label)}>
                <span className="muted">{label}</span> {formatCount(tokens)}
              </li>
            ))}
          </ul>
        </section>
      )}
    </>
  );
}
