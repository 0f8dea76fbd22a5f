import { type CSSProperties, memo } from 'react';
import { formatCount, formatDuration, sectionTitle, shownState } from '../../../trajectory/format.ts';
import { EDGE_KINDS, type EdgeKind } from '../../../trajectory/graph.ts';
import type { Section } from '../../../trajectory/model.ts';
import { CHIP_HEIGHT, type Chip, type Layout, ROW_PITCH } from './layout.ts';

interface Props {
  layout: Layout;
  selectedId: string | undefined;
  highlighted: EdgeKind | undefined;
  found: ReadonlySet<string> | undefined;
  /** The match or the replayed record that the view is at. */
  currentId: string | undefined;
  /** The last record that a replay has reached. */
  reachedId: string | undefined;
  onSelect(id: string): void;
}

export const chipElementId = (recordId: string) => `chip-${encodeURIComponent(recordId)}`;

/** Memoised, so that zooming and panning change one transform and nothing else. */
export const Scene = memo(function Scene({
  layout,
  selectedId,
  highlighted,
  found,
  currentId,
  reachedId,
  onSelect,
}: Props) {
  const frontier = layout.chips.get(reachedId ?? '')?.y ?? Infinity;
  const joined =
    highlighted && new Set(layout.wires.flatMap((wire) => (wire.kind === highlighted ? [wire.from, wire.to] : [])));
  return (
    <>
      {layout.bands.map(({ section, y, height }) => (
        <div key={section.id} className="graph-band" style={{ top: y, height }}>
          <BandTitle section={section} />
        </div>
      ))}
      <svg width={layout.width} height={layout.height} aria-hidden="true">
        {EDGE_KINDS.map((kind) => (
          <marker
            key={kind}
            id={`arrow-${kind}`}
            data-edge={kind}
            markerUnits="userSpaceOnUse"
            markerWidth="8"
            markerHeight="8"
            refX="7"
            refY="4"
            orient="auto"
          >
            <path d="M0 .5 8 4 0 7.5z" />
          </marker>
        ))}
        {layout.bands.flatMap(({ section, y, height }) =>
          layout.lanes.map(({ label, x, width }) => (
            <path
              key={`${section.id} ${label}`}
              className="graph-rail"
              d={`M${x + width / 2} ${y + 34}v${height - 42}`}
            />
          )),
        )}
        {layout.wires.map(({ key, kind, from, to, path }) => (
          <path
            key={key}
            className="graph-wire"
            d={path}
            markerEnd={`url(#arrow-${kind})`}
            data-edge={kind}
            data-live={to.record.state === 'running'}
            data-strong={kind === highlighted || from.record.id === selectedId || to.record.id === selectedId}
            data-dimmed={to.y > frontier + ROW_PITCH || (highlighted !== undefined && kind !== highlighted)}
          />
        ))}
      </svg>
      {[...layout.chips].map(([id, chip]) => (
        <ChipView
          key={id}
          chip={chip}
          selected={id === selectedId}
          current={id === currentId}
          dimmed={chip.y > frontier || found?.has(id) === false || joined?.has(chip) === false}
          onSelect={onSelect}
        />
      ))}
    </>
  );
});

function BandTitle({ section }: { section: Section }) {
  const { model, durationMs, tokens, inherited, rolledBack } = section;
  const state = shownState(section);
  const facts = [
    model,
    formatDuration(durationMs),
    tokens && `${formatCount(tokens.total)} tokens`,
    inherited && 'inherited',
    rolledBack && 'rolled back',
  ];
  return (
    <>
      <b>{sectionTitle(section)}</b>
      {facts.filter(Boolean).join(' · ')}
      {state !== 'completed' && <em data-state={state}>{state}</em>}
    </>
  );
}

interface ChipProps {
  chip: Chip;
  selected: boolean;
  current: boolean;
  dimmed: boolean;
  onSelect(id: string): void;
}

const ChipView = memo(function ChipView({
  chip: { record, x, y, width },
  selected,
  current,
  dimmed,
  onSelect,
}: ChipProps) {
  const nameAt = record.label.lastIndexOf('.') + 1;
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the list has the keys
    <div
      id={chipElementId(record.id)}
      className="graph-chip"
      role="option"
      tabIndex={-1}
      aria-selected={selected}
      aria-current={current}
      data-state={record.state}
      data-dimmed={dimmed}
      title={`${record.label}\n${record.summary}`}
      style={{ left: x, top: y, width, height: CHIP_HEIGHT, '--kind': `var(--${record.kind})` } as CSSProperties}
      onClick={() => onSelect(record.id)}
    >
      <b>
        <span className="graph-namespace">{record.label.slice(0, nameAt)}</span>
        {record.label.slice(nameAt)}
      </b>
      <span>{record.summary}</span>
      {record.retried && <em data-state="interrupted">retried</em>}
      {record.state !== 'completed' && <em data-state={record.state}>{record.state}</em>}
      {record.durationMs !== undefined && <small>{formatDuration(record.durationMs)}</small>}
    </div>
  );
});
