import type { ReactNode, Ref } from 'react';
import { FILTER_KINDS } from '../../trajectory/filter.ts';
import { formatTime, relativeTo } from '../../trajectory/format.ts';
import type { Trajectory } from '../../trajectory/model.ts';
import { adjust, go, type Place, VIEWS } from './place.ts';

interface ToolbarProps {
  readonly here: Place;
  readonly trajectory: Trajectory;
  readonly searchBox: Ref<HTMLInputElement>;
  readonly children: ReactNode;
  onSearched(): void;
}

const capital = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

/** The views and the filters. */
export function Toolbar({ here, trajectory: { thread, spansDays }, searchBox, children, onSearched }: ToolbarProps) {
  const { query = '', kind, failed, file, range } = here;
  // A filter shows in the ledger or the graph.
  const view = here.view === 'graph' ? 'graph' : 'ledger';
  return (
    <div className="toolbar">
      <div className="segments">
        {VIEWS.map((each) => (
          <button key={each} type="button" aria-pressed={each === here.view} onClick={() => go({ view: each })}>
            {capital(each)}
          </button>
        ))}
      </div>
      <input
        ref={searchBox}
        type="search"
        aria-label="Search"
        placeholder="Search  /"
        value={query}
        onChange={({ target }) => (query ? adjust : go)({ view, query: target.value })}
        onKeyDown={({ key, nativeEvent }) => key === 'Enter' && !nativeEvent.isComposing && onSearched()}
      />
      <select
        aria-label="Kind"
        value={kind ?? ''}
        onChange={({ target }) => go({ view, kind: FILTER_KINDS.find((each) => each === target.value) })}
      >
        <option value="">All kinds</option>
        {FILTER_KINDS.map((each) => (
          <option key={each} value={each}>
            {capital(each)}
          </option>
        ))}
      </select>
      <button
        type="button"
        aria-pressed={failed === true}
        title="Only what failed (x)"
        onClick={() => go({ view, failed: !failed || undefined })}
      >
        Failed
      </button>
      {file && (
        <button
          type="button"
          className="chip"
          aria-pressed
          aria-label="Clear the file"
          title={file}
          onClick={() => go({ file: undefined })}
        >
          ✕ {relativeTo(thread.cwd, file)}
        </button>
      )}
      {range && (
        <button
          type="button"
          className="chip"
          aria-pressed
          aria-label="Clear the range"
          onClick={() => go({ range: undefined })}
        >
          ✕ {formatTime(range[0], spansDays)} – {formatTime(range[1], spansDays)}
        </button>
      )}
      {children}
    </div>
  );
}
