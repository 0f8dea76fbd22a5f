// One thread: the overview, the ledger or the graph, and the inspector, with the state that they share.

import { useDeferredValue, useMemo, useRef, useState } from 'react';
import { macrosOfRecord } from '../../markdown/thread-macros.ts';
import { formatClock } from '../../trajectory/format.ts';
import { ledgerRows } from '../../trajectory/ledger.ts';
import type { Section, Trajectory } from '../../trajectory/model.ts';
import type { Feed } from './feed.ts';
import { Graph } from './graph/graph.tsx';
import { MacrosContext } from './inspector/formula.tsx';
import { Inspector } from './inspector/inspector.tsx';
import { Ledger } from './ledger/ledger.tsx';
import { Overview } from './overview/overview.tsx';
import { useKeys } from './use-keys.ts';

interface WorkspaceProps {
  readonly feed: Feed;
  readonly trajectory: Trajectory;
  readonly loadingEarlier: boolean;
  readonly firstSelectedId: string | undefined;
  readonly onBack: (() => void) | undefined;
  onOpenThread(thread: string, fromRecordId: string): void;
}

export function Workspace({ feed, trajectory, loadingEarlier, firstSelectedId, onBack, onOpenThread }: WorkspaceProps) {
  const { sections, hasEarlier } = trajectory;
  const [selectedId, setSelectedId] = useState(firstSelectedId);
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  const [range, setRange] = useState<readonly [number, number]>();
  const [typed, setTyped] = useState('');
  const [showsGraph, setShowsGraph] = useState(false);
  const search = useRef<HTMLInputElement>(null);
  const query = useDeferredValue(typed);
  const rows = useMemo(() => ledgerRows(sections, { folded, query, range }), [sections, folded, query, range]);
  const selected = useMemo(() => findSelected(sections, selectedId), [sections, selectedId]);
  const filtered = query.trim() !== '' || range !== undefined;
  const found = useMemo(() => rows.filter(({ type }) => type === 'record').length, [rows]);

  /** What is picked outside the ledger may lie in a fold. */
  function reveal(id: string) {
    const { sectionId, parentId } = findSelected(sections, id)?.record ?? {};
    setFolded(new Set([...folded].filter((each) => each !== sectionId && each !== parentId)));
    setSelectedId(id);
  }

  const toggleFold = (id: string) =>
    setFolded(new Set(folded.has(id) ? [...folded].filter((each) => each !== id) : [...folded, id]));
  const foldAll = () => setFolded(new Set(folded.size > 0 ? [] : sections.map(({ id }) => id)));
  const focusLedger = () => document.getElementById('ledger')?.focus();

  useKeys({
    '/': () => search.current?.focus(),
    g: () => setShowsGraph(!showsGraph),
    z: foldAll,
    e: hasEarlier ? feed.loadEarlier : undefined,
    Backspace: onBack,
    Escape() {
      if (typed || document.activeElement === search.current) setTyped('');
      else if (range) setRange(undefined);
      else setSelectedId(undefined);
      focusLedger();
    },
  });
  const macros = useMemo(() => macrosOfRecord(selected?.record, trajectory), [selected?.record, trajectory]);

  return (
    <>
      <section className="card overview-pane" aria-label="Time overview">
        <Overview sections={sections} selectedId={selectedId} range={range} onRange={setRange} onSelect={reveal} />
      </section>
      <main className="panes">
        <section className="card main-pane">
          <div className="toolbar">
            <div className="segments">
              <button type="button" aria-pressed={!showsGraph} onClick={() => setShowsGraph(false)}>
                Ledger
              </button>
              <button type="button" aria-pressed={showsGraph} onClick={() => setShowsGraph(true)}>
                Graph
              </button>
            </div>
            <input
              ref={search}
              type="search"
              aria-label="Search"
              placeholder="Search  /"
              value={typed}
              onChange={(event) => setTyped(event.target.value)}
              onKeyDown={({ key, nativeEvent }) => key === 'Enter' && !nativeEvent.isComposing && focusLedger()}
            />
            {range && (
              <button type="button" aria-pressed aria-label="Clear the range" onClick={() => setRange(undefined)}>
                {formatClock(range[0])} – {formatClock(range[1])} ✕
              </button>
            )}
            {filtered && !showsGraph && (
              <span className="muted" role="status">
                {found} found{hasEarlier && ' in what is loaded'}
              </span>
            )}
            <span className="spacer" />
            {!showsGraph && (
              <button type="button" onClick={foldAll}>
                {folded.size > 0 ? 'Unfold all' : 'Fold all'}
              </button>
            )}
          </div>
          <div className="view">
            {showsGraph ? (
              <Graph
                trajectory={trajectory}
                selectedId={selectedId}
                query={query}
                onSelect={reveal}
                onLoadEarlier={feed.loadEarlier}
              />
            ) : (
              <Ledger
                rows={rows}
                filtered={filtered}
                selectedId={selectedId}
                hasEarlier={hasEarlier}
                loadingEarlier={loadingEarlier}
                onSelect={setSelectedId}
                onFold={toggleFold}
                onLoadEarlier={feed.loadEarlier}
                onOpenThread={onOpenThread}
              />
            )}
          </div>
        </section>
        {selected && (
          <MacrosContext value={macros}>
            <Inspector {...selected} feed={feed} onOpenThread={onOpenThread} onClose={() => setSelectedId(undefined)} />
          </MacrosContext>
        )}
      </main>
    </>
  );
}

function findSelected(sections: readonly Section[], id: string | undefined) {
  if (id === undefined) return undefined;
  for (const section of sections) {
    const record = section.records.find((each) => each.id === id);
    if (record || section.id === id) return { section, record };
  }
  return undefined;
}
