import { memo } from 'react';
import { formatClock, formatCount, formatDuration, sectionTitle } from '../../../trajectory/format.ts';
import type { LedgerRow } from '../../../trajectory/ledger.ts';
import type { Request, Section, TrajectoryRecord } from '../../../trajectory/model.ts';
import { Marks, tinted } from '../marks.tsx';
import { ROW_HEIGHT } from './use-anchor.ts';

interface RowProps {
  readonly row: LedgerRow;
  readonly index: number;
  readonly selected: boolean;
  onSelect(id: string): void;
  onFold(id: string): void;
}

/** A step's boundary has none, and cannot be selected. */
export function idOf(row: LedgerRow | undefined): string | undefined {
  if (row?.type === 'record') return row.record.id;
  return row?.type === 'section' ? row.section.id : undefined;
}

export const Row = memo(function Row({ row, index, selected, onSelect, onFold }: RowProps) {
  const place = { top: index * ROW_HEIGHT, height: ROW_HEIGHT };
  if (row.type === 'request')
    return (
      <div className="ledger-row ledger-request" style={place}>
        <RequestCells request={row.request} partial={row.section.partial} />
      </div>
    );
  const subject = row.type === 'section' ? row.section : row.record;
  const foldable = row.type === 'section' || row.foldable;
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list holds the focus and takes the keys
    <div
      id={`ledger-row-${index}`}
      role="option"
      aria-selected={selected}
      className={`ledger-row ledger-${row.type}`}
      style={{
        ...place,
        ...(row.type === 'record' && { paddingLeft: 14 + row.depth * 20, ...tinted(row.record.kind) }),
      }}
      onClick={() => onSelect(subject.id)}
    >
      {foldable ? (
        <button
          type="button"
          className="ledger-fold"
          tabIndex={-1}
          aria-label={row.folded ? 'Unfold' : 'Fold'}
          aria-expanded={!row.folded}
          onMouseDown={(event) => event.preventDefault()}
          onClick={(event) => {
            event.stopPropagation();
            onFold(subject.id);
          }}
        />
      ) : (
        <span className="ledger-fold" />
      )}
      {row.type === 'section' ? (
        <SectionCells section={row.section} folded={row.folded} />
      ) : (
        <RecordCells record={row.record} />
      )}
      <span className="ledger-duration">{formatDuration(subject.durationMs)}</span>
      <span className="ledger-clock">
        {formatClock(subject.startedAt ?? (row.type === 'record' ? row.record.completedAt : undefined))}
      </span>
    </div>
  );
});

function SectionCells({ section, folded }: { section: Section; folded: boolean }) {
  const prompt = folded ? section.records.find(({ kind }) => kind === 'user')?.summary : undefined;
  return (
    <>
      <strong>{sectionTitle(section)}</strong>
      <Marks of={section} />
      <span className="ledger-summary muted">{section.error ?? prompt ?? section.model}</span>
      {section.tokens && <span className="muted">{formatCount(section.tokens.total)} tokens</span>}
    </>
  );
}

function RequestCells({ request: { step, number, tokens }, partial }: { request: Request; partial?: boolean }) {
  // Steps are counted from the start of their turn, which may not be loaded.
  const names = [!partial && `Step ${step}`, number !== undefined && `Request #${number}`].filter(Boolean);
  const counts = [
    tokens?.input !== undefined &&
      `${formatCount(tokens.input)} in${tokens.cachedInput ? ` (${formatCount(tokens.cachedInput)} cached)` : ''}`,
    tokens?.output !== undefined && `${formatCount(tokens.output)} out`,
  ];
  return (
    <>
      <span>{names.join(' · ') || 'Request'}</span>
      <hr />
      <span>{counts.filter(Boolean).join(' · ')}</span>
    </>
  );
}

function RecordCells({ record }: { record: TrajectoryRecord }) {
  return (
    <>
      <span className="ledger-label">
        <span className="badge" title={record.kind}>
          {record.label}
        </span>
      </span>
      <span className="ledger-summary" data-kind={record.kind}>
        {record.summary}
      </span>
      <Marks of={record} />
      {record.threadIds?.[0] && (
        <span className="badge" title="Enter opens its trajectory">
          thread ↗
        </span>
      )}
    </>
  );
}
