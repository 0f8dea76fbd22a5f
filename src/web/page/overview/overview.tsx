import { useEffect, useMemo, useRef } from 'react';
import { formatClock, formatDuration, formatMoment } from '../../../trajectory/format.ts';
import type { Section } from '../../../trajectory/model.ts';
import { useList } from '../use-list.ts';
import type { Interval } from './axis.ts';
import { colourOf, FOOT, HEAD, paint } from './paint.ts';
import { type Bar, LANES, type Plot, plotOf, type Turn, turnsOf } from './plot.ts';
import { type Choice, useGestures } from './use-gestures.ts';
import './overview.css';

const MOUSE_HINT = 'Drag to select · wheel to zoom · right-drag to pan · right click to clear';
const KEY_HINT = '← → record · Shift+← → range · + − 0 zoom · PgUp PgDn pan · Esc clear';

const idOf = ({ section }: Turn) => section.id;

interface OverviewProps extends Choice {
  readonly sections: readonly Section[];
  /** Names the part that is drawn, unless it is the whole thread. */
  readonly covers: string | undefined;
  /** The section that holds what is selected. */
  readonly sectionId: string | undefined;
}

export function Overview({ sections, covers, sectionId, ...choice }: OverviewProps) {
  const turns = useList(sections, turnsOf, idOf);
  const plot = useMemo(() => plotOf(turns.entries), [turns]);
  if (!plot) return <p className="overview-empty">No times were recorded.</p>;
  const turn = turns.entries[turns.indexOf(sectionId)];
  const selected = turn && plot.barsOf(turn).find((bar) => bar.span.id === choice.selectedId);
  return <Chart plot={plot} choice={choice} selected={selected} covers={covers} />;
}

interface ChartProps extends Pick<OverviewProps, 'covers'> {
  readonly plot: Plot;
  readonly choice: Choice;
  readonly selected: Bar | undefined;
}

function Chart({ plot, choice, selected, covers }: ChartProps) {
  const surface = useRef<HTMLDivElement>(null);
  const { view, range, hovered, handlers, showAll } = useGestures(surface, plot, choice, selected);
  const share = (place: number) => Math.min(Math.max((place - view[0]) / (view[1] - view[0]), -0.01), 1.01);
  const across = ([from, to]: Interval) => ({
    left: `${share(from) * 100}%`,
    width: `${(share(to) - share(from)) * 100}%`,
  });
  const around = (bar: Bar) => ({
    ...across([bar.from, bar.to]),
    top: `${bar.top * 100}%`,
    height: `calc(${bar.height * 100}% - 1px)`,
  });
  const describe = (places: Interval) => {
    const [from, to] = [Math.round(plot.axis.time(places[0])), Math.round(plot.axis.time(places[1]))];
    return `${formatClock(from, true)} – ${formatClock(to, true)} · ${formatDuration(to - from)}`;
  };
  return (
    <div className="overview">
      <div className="overview-lanes" style={{ marginTop: HEAD, marginBottom: FOOT }}>
        {Object.values(LANES).map(({ label, height }) => (
          <span key={label} style={{ height: `${height * 100}%` }}>
            {label}
          </span>
        ))}
      </div>
      <div
        ref={surface}
        className="overview-plot"
        role="application"
        aria-label="Time overview"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it has keys of its own
        tabIndex={0}
        {...handlers}
      >
        <Picture plot={plot} from={view[0]} to={view[1]} />
        <div className="overview-marks" style={{ paddingTop: HEAD, paddingBottom: FOOT }}>
          <div>
            {range && <div className="overview-range" style={across(range)} />}
            {hovered && <div className="overview-ring" style={around(hovered)} />}
            {selected && <div className="overview-ring overview-selected" style={around(selected)} />}
          </div>
        </div>
        {hovered && <Details bar={hovered} at={(share(hovered.from) + share(hovered.to)) / 2} />}
      </div>
      <div className="overview-caption">
        {covers && <b>Only {covers}</b>}
        <span className="overview-key overview-waiting">Waiting for first token</span>
        <span className="overview-key">Decoding</span>
        <span className="overview-hint overview-mouse">{MOUSE_HINT}</span>
        <span className="overview-hint overview-keys">{KEY_HINT}</span>
        {range && <output aria-label="Selected time">{describe(range)}</output>}
        {showAll && (
          <>
            <output aria-label="Time in view">{describe(view)}</output>
            <button type="button" onClick={showAll}>
              Show all
            </button>
          </>
        )}
      </div>
    </div>
  );
}

function Picture({ plot, from, to }: { plot: Plot; from: number; to: number }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const element = canvas.current;
    if (!element) return;
    const repaint = () => paint(element, plot, [from, to]);
    // It reports once as it starts to observe, which is the first painting, and at most once a frame.
    const size = new ResizeObserver(repaint);
    size.observe(element);
    const theme = new MutationObserver(repaint);
    theme.observe(document.documentElement, { attributes: true });
    const scheme = matchMedia('(prefers-color-scheme: dark)');
    scheme.addEventListener('change', repaint);
    return () => {
      size.disconnect();
      theme.disconnect();
      scheme.removeEventListener('change', repaint);
    };
  }, [plot, from, to]);
  return <canvas ref={canvas} />;
}

/** `at` is the share of the plot's width that the card points to. */
function Details({ bar, at }: { bar: Bar; at: number }) {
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
