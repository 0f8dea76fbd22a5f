import './survey.css';
import { count } from '../../../base/text.ts';
import { turnWords } from '../../../trajectory/findings.ts';
import { formatTime } from '../../../trajectory/format.ts';
import type { Link } from '../../../trajectory/link.ts';
import type { Survey } from '../../../trajectory/survey.ts';
import type { useFailures } from '../use-failures.ts';
import { PassProgress, type Running } from '../use-pass.tsx';

interface StripProps {
  readonly survey: Running<Survey>;
  readonly failures: ReturnType<typeof useFailures>;
  /** The number of the turn that is selected. */
  readonly turn: number | undefined;
  /** The turns that the time overview draws, unless it draws all. */
  readonly loaded: { readonly from: number; readonly to: number } | undefined;
  onOpen(link: Link): void;
  onSummary(): void;
}

/** The whole thread in one row: how much each stretch of turns holds, and where it failed. */
export function Strip({ survey, failures, turn, loaded, onOpen, onSummary }: StripProps) {
  const { overview = [], failed = 0 } = survey.data;
  const most = Math.max(...overview.map(({ records }) => records));
  const current = turn && overview.findLast(({ link }) => (link.turn ?? 0) <= turn);
  return (
    <nav className="strip" aria-label="Whole thread">
      <span className="muted">Whole thread</span>
      <div className="strip-stretches" style={{ paddingRight: `${(1 - survey.progress) * 50}%` }}>
        {overview.map((stretch, index) => {
          const { link, turns, records, failures } = stretch;
          const facts = [
            turns > 1 ? `${turns} turns from ${turnWords(link)}` : turnWords(link),
            formatTime(link.startedAt, true),
            count(records, 'record'),
          ];
          const title = [...facts, failures > 0 && count(failures, 'failure')].filter(Boolean).join(' · ');
          return (
            <button
              key={index}
              type="button"
              tabIndex={-1}
              title={title}
              aria-current={stretch === current}
              data-loaded={loaded && (link.turn ?? 0) <= loaded.to && (link.turn ?? 0) + turns > loaded.from}
              data-failed={failures > 0}
              onClick={() => onOpen(link)}
            >
              <i style={{ height: `${25 + (75 * records) / most}%` }} />
            </button>
          );
        })}
      </div>
      <PassProgress of={failures.pass || survey} name={failures.pass ? 'search for failures' : 'summary'} />
      {failed > 0 && (
        <div className="segments">
          <button
            type="button"
            aria-label="Previous failure"
            title="Previous failure ([)"
            onClick={() => failures.step(-1)}
          >
            ‹
          </button>
          <button type="button" className="strip-failed" title="What went wrong (s)" onClick={onSummary}>
            {failures.words ?? count(failed, 'failure')}
          </button>
          <button type="button" aria-label="Next failure" title="Next failure (])" onClick={() => failures.step(1)}>
            ›
          </button>
        </div>
      )}
      {failed === 0 && survey.progress === 1 && !survey.problem && <span className="muted">No failures</span>}
    </nav>
  );
}
