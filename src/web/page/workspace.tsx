// One thread: the overview, the chosen view and the inspector, with the state that they share.

import { useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import { macrosOfRecord } from '../../markdown/thread-macros.ts';
import { formatCount, turnSpan } from '../../trajectory/format.ts';
import type { Link } from '../../trajectory/link.ts';
import type { Trajectory } from '../../trajectory/model.ts';
import { leapFrom } from '../../trajectory/survey.ts';
import type { Feed } from './feed.ts';
import { Graph } from './graph/graph.tsx';
import { MacrosContext } from './inspector/formula.tsx';
import { Inspector } from './inspector/inspector.tsx';
import { Ledger } from './ledger/ledger.tsx';
import { Overview } from './overview/overview.tsx';
import { adjust, at, go, NO_FILTERS, openSubagent, type Place } from './place.ts';
import { Findings } from './survey/findings.tsx';
import { Strip } from './survey/strip.tsx';
import { Toolbar } from './toolbar.tsx';
import { useFailures } from './use-failures.ts';
import { useFilter } from './use-filter.ts';
import { QueryContext, useHighlight } from './use-highlight.ts';
import { useKeys } from './use-keys.ts';
import { PassProgress, usePass } from './use-pass.tsx';
import { useSelection } from './use-selection.ts';

interface WorkspaceProps {
  readonly feed: Feed;
  readonly trajectory: Trajectory;
  readonly loading: boolean;
  readonly here: Place;
  readonly onBack: (() => void) | undefined;
}

export function Workspace({ feed, trajectory, loading, here, onBack }: WorkspaceProps) {
  const { sections, hasEarlier, hasLater = false, spansDays = false, earlierMacros } = trajectory;
  const { view, range } = here;
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  const searchBox = useRef<HTMLInputElement>(null);
  const selected = useSelection(feed, sections, here);
  const { record, section } = selected;
  const filter = useFilter(feed, trajectory, here, folded);
  const survey = usePass(feed.survey);
  const listView = view === 'graph' ? view : 'ledger';
  const open = (link: Link) => go(at(link));
  const jump = (link: Link) => go({ ...NO_FILTERS, view: listView, ...at(link) });
  const failures = useFailures(feed, selected.link, here.failed ? open : jump);
  useHighlight(filter.query);
  // The macros before a record change only when earlier records are loaded.
  const macros = useMemo(() => macrosOfRecord(record, trajectory), [record?.id, sections[0]?.id, earlierMacros]);

  // What is picked outside the ledger may lie in a fold.
  const unfold = useEffectEvent(() => {
    const around = [record?.sectionId, record?.parentId].filter((id) => id !== undefined && folded.has(id));
    if (around.length > 0) setFolded(new Set([...folded].filter((id) => !around.includes(id))));
  });
  useEffect(() => unfold(), [record?.id]);

  function select(id: string, isStep = false) {
    const hit = view === 'ledger' && filter.hits?.find((each) => each.id === id);
    (isStep ? adjust : go)(hit ? at(hit) : selected.placeOf(id));
  }
  const toggleFold = (id: string) =>
    setFolded(new Set(folded.has(id) ? [...folded].filter((each) => each !== id) : [...folded, id]));
  const foldAll = () => setFolded(new Set(folded.size > 0 ? [] : sections.map(({ id }) => id)));
  const focusLedger = () => document.getElementById('ledger')?.focus();
  const toggleView = (other: Place['view']) => () => go({ view: view === other ? 'ledger' : other });
  const showCalls = (file: string) => go({ ...NO_FILTERS, ...at(), view: 'ledger', file });

  const isPart = hasEarlier || hasLater;
  const loaded = isPart ? turnSpan(sections) : undefined;
  const leap = (direction: 1 | -1) => () => {
    const link = leapFrom(survey.data.overview ?? [], section?.number ?? loaded?.to, direction);
    if (link) jump(link);
  };

  useKeys({
    '/': () => searchBox.current?.focus(),
    g: toggleView('graph'),
    s: toggleView('summary'),
    f: toggleView('files'),
    x: () => go({ view: listView, failed: !here.failed || undefined }),
    d: section && (() => go(selected.placeOf(section.id))),
    '[': () => failures.step(-1),
    ']': () => failures.step(1),
    '{': leap(-1),
    '}': leap(1),
    z: foldAll,
    e: hasEarlier ? () => feed.load('earlier') : undefined,
    Backspace: onBack,
    Escape() {
      if (here.query || document.activeElement === searchBox.current) go({ query: undefined });
      else go(filter.isFiltered ? NO_FILTERS : at());
      focusLedger();
    },
  });

  const { pages, pass, showsHits } = filter;
  const isSearching = pass && pass.progress < 1;
  return (
    <QueryContext value={filter.query}>
      <Strip
        survey={survey}
        failures={failures}
        turn={section?.number}
        loaded={loaded}
        onOpen={jump}
        onSummary={() => go({ view: 'summary' })}
      />
      <section className="card overview-pane" aria-label="Time overview">
        <Overview
          sections={sections}
          covers={isPart ? (loaded?.words ?? 'what is loaded') : undefined}
          sectionId={section?.id}
          selectedId={selected.id}
          range={range}
          onRange={(range) => go({ range })}
          onSelect={(id) => go(selected.placeOf(id))}
        />
      </section>
      <main className="panes">
        <section className="card main-pane">
          <Toolbar here={here} trajectory={trajectory} searchBox={searchBox} onSearched={focusLedger}>
            {filter.isFiltered && view === 'ledger' && (
              <span className="muted" role="status">
                {formatCount(filter.found)} found{isSearching && ' so far'}
                {!showsHits && isPart && ' in what is loaded'}
              </span>
            )}
            {showsHits && view === 'graph' && (
              <button type="button" onClick={() => go({ view: 'ledger' })}>
                List {formatCount(filter.found)} {isSearching ? 'found so far' : 'in the whole thread'}
              </button>
            )}
            {pass && view === 'ledger' && <PassProgress of={pass} name="search" />}
            {pages && view === 'ledger' && (
              <span className="pass muted">
                <button
                  type="button"
                  aria-label="Earlier matches"
                  disabled={pages.first === 1}
                  onClick={() => pages.turn(-1)}
                >
                  ‹
                </button>
                {formatCount(pages.first)}–{formatCount(pages.last)}
                <button
                  type="button"
                  aria-label="Later matches"
                  disabled={pages.last === filter.found}
                  onClick={() => pages.turn(1)}
                >
                  ›
                </button>
              </span>
            )}
            {view === 'ledger' && !filter.isFiltered && (
              <button type="button" className="toolbar-end" onClick={foldAll}>
                {folded.size > 0 ? 'Unfold all' : 'Fold all'}
              </button>
            )}
          </Toolbar>
          <div className="view">
            {view === 'graph' && (
              <Graph
                trajectory={trajectory}
                list={selected.records}
                matching={filter.matching}
                slowest={survey.data.slowest}
                selectedId={selected.id}
                query={filter.words}
                onSelect={(id) => select(id, true)}
                onOpen={open}
                onLoad={feed.load}
              />
            )}
            {view === 'ledger' && (
              <Ledger
                key={`${showsHits}`}
                list={filter.rows}
                ofHits={showsHits}
                dated={spansDays}
                cwd={trajectory.thread.cwd}
                filtered={filter.isFiltered}
                empty={
                  isSearching
                    ? 'Nothing found so far.'
                    : filter.isFiltered
                      ? 'No record matches.'
                      : 'Nothing is recorded yet.'
                }
                selectedId={showsHits ? here.record : selected.id}
                hasEarlier={hasEarlier && !showsHits}
                hasLater={hasLater && !showsHits}
                loading={loading}
                onSelect={select}
                onFold={toggleFold}
                onLoad={feed.load}
                onOpenThread={openSubagent}
              />
            )}
            {view !== listView && (
              <Findings
                trajectory={trajectory}
                survey={survey}
                ofFiles={view === 'files'}
                onOpen={open}
                onFile={showCalls}
              />
            )}
          </div>
        </section>
        {section && (
          <MacrosContext value={macros}>
            <Inspector
              section={section}
              record={record}
              feed={feed}
              onOpenThread={openSubagent}
              onTurn={() => go(selected.placeOf(section.id))}
              onFile={showCalls}
              onClose={() => go(at())}
            />
          </MacrosContext>
        )}
      </main>
    </QueryContext>
  );
}
