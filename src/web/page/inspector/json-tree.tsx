import { useState } from 'react';
import { safeText } from '../../../terminal/safe-text.ts';
import { hasEscapes } from './ansi.ts';

const OPEN_DEPTH = 3;
const ENTRIES_AT_ONCE = 100;
const LONGEST_STRING = 2000;

/** A number as it was written. Parsing would round a long id, and the tree would show a figure that nobody recorded. */
class Written {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

export function parseTree(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text, (_, each, context?: { source?: string }) =>
      typeof each === 'number' && context?.source ? new Written(context.source) : each,
    );
    return isBranch(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function isBranch(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !(value instanceof Written) && Object.keys(value).length > 0;
}

export function JsonTree({ name, value, depth }: { name?: string; value: unknown; depth: number }) {
  const [open, setOpen] = useState(depth < OPEN_DEPTH);
  const [limit, setLimit] = useState(ENTRIES_AT_ONCE);
  const label = name !== undefined && <span className="hljs-attr">{name}: </span>;
  if (!isBranch(value))
    return (
      <div className="json-leaf">
        {label}
        <Leaf value={value} />
      </div>
    );
  const entries = Object.entries(value);
  return (
    <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {label}
        <span className="muted">{Array.isArray(value) ? `[${entries.length}]` : `{${entries.length}}`}</span>
      </summary>
      {open &&
        entries.slice(0, limit).map(([key, each]) => <JsonTree key={key} name={key} value={each} depth={depth + 1} />)}
      {entries.length > limit && (
        <button type="button" onClick={() => setLimit(limit * 4)}>
          Show more of {entries.length}
        </button>
      )}
    </details>
  );
}

function Leaf({ value }: { value: unknown }) {
  const [whole, setWhole] = useState(false);
  if (typeof value !== 'string')
    return <span className="hljs-number">{value instanceof Written ? value.source : JSON.stringify(value)}</span>;
  const text = hasEscapes(value) ? safeText(value) : value;
  const cut = !whole && text.length > LONGEST_STRING;
  return (
    <span className="hljs-string">
      "{cut ? text.slice(0, LONGEST_STRING) : text}
      {cut ? (
        <button type="button" onClick={() => setWhole(true)}>
          Show all
        </button>
      ) : (
        '"'
      )}
    </span>
  );
}
