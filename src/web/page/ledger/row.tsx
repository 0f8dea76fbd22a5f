import { memo, use } from 'react';
import { turnWords } from '../../../trajectory/findings.ts';
import { formatCount, formatDuration, formatTime, sectionTitle, withoutFolder } from '../../../trajectory/format.ts';
import type { Link } from '../../../trajectory/link.ts';
import type { Request, Section, TrajectoryRecord } from '../../../trajectory/model.ts';
import { hiddenMatch } from '../../../trajectory/search.ts';
import { Marks, tinted } from '../marks.tsx';
import { QueryContext } from '../use-highlight.ts';
import type { AnyRow } from './rows.ts';
import { ROW_HEIGHT } from './use-anchor.ts';

interface RowProps {
  readonly row: AnyRow;
  readonly index: number;
  readonly selected: boolean;
  /** The thread spans days, so a time needs its date. */
  readonly dated: boolean;
  readonly cwd: string | undefined;
  onSelect(id: string): void;
  onFold(id: string): void;
}

export const Row = memo(function Row({ row, index, selected, dated, cwd, onSelect, onFold }: RowProps) {
  const place = { top: index * ROW_HEIGHT, height: ROW_HEIGHT };
  if (row.type === 'request')
    return (
      <div className="ledger-row ledger-request" style={place}>
        <RequestCells request={row.request} partial={row.section.partial} />
      </div>
    );
  const subject = row.type === 'section' ? row.section : row.type === 'hit' ? row.link : row.record;
  const foldable = row.type === 'section' || (row.type === 'record' && row.foldable);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list holds the focus and takes the keys
    <div
      id={`ledger-row-${index}`}
      role="option"
      aria-selected={selected}
      className={`ledger-row ledger-${row.type}`}
      style={{
        ...place,
        ...(row.type === 'hit' && tinted(row.link.kind)),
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
        <RecordCells cwd={cwd} record={row.type === 'hit' ? row.link : row.record} />
      )}
      {row.type === 'hit' && <span className="muted">{turnWords(row.link)}</span>}
      <span className="ledger-duration">{formatDuration(subject.durationMs)}</span>
      <span className="ledger-clock">
        {formatTime(subject.startedAt ?? (row.type === 'record' ? row.record.completedAt : undefined), dated)}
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
      {section.tokens && <span className="ledger-tokens muted">{formatCount(section.tokens.total)} tokens</span>}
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

function RecordCells({ record, cwd }: { record: Link & Partial<TrajectoryRecord>; cwd: string | undefined }) {
  const query = use(QueryContext);
  const excerpt = record.item ? hiddenMatch(record as TrajectoryRecord, query) : record.excerpt;
  const isMessage = record.kind === 'user' || record.kind === 'assistant';
  return (
    <>
      <span className="ledger-label">
        <span className="badge" title={record.kind}>
          {record.label}
        </span>
      </span>
      <span className="ledger-summary" data-kind={record.kind}>
        {isMessage || record.item?.kind === 'command' ? record.summary : withoutFolder(cwd, record.summary)}
      </span>
      {excerpt && <span className="ledger-excerpt muted">{excerpt}</span>}
      <Marks of={record} />
      {record.threadIds?.[0] && (
        <span className="badge" title="Enter opens its trajectory">
          thread ↗
        </span>
      )}
    </>
  );
}
