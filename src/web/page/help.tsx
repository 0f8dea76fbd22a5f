import type { Ref } from 'react';

const KEYS = [
  ['↑ ↓ j k', 'Select the previous or next row'],
  ['PgUp PgDn', 'Move by a page'],
  ['Home End', 'Go to the first row, or follow the tail'],
  ['← → Space', 'Fold or unfold a turn or a code-mode call'],
  ['z', 'Fold or unfold all turns'],
  ['Enter', 'Open the selected subagent'],
  ['Backspace', 'Go back from a subagent'],
  ['/', 'Search by label, kind, id or content'],
  ['e', 'Load earlier records'],
  ['g', 'Switch between the ledger and the graph'],
  ['t', 'Switch between dark and light'],
  ['Esc', 'Clear the search, then the range, then the selection'],
  ['Tab', 'Move between the overview, the ledger and the inspector'],
] as const;

export function Help({ ref }: { ref: Ref<HTMLDialogElement> }) {
  return (
    <dialog className="help" aria-label="Keys" ref={ref}>
      <form method="dialog" className="title">
        <h2>Keys</h2>
        <span className="spacer" />
        <button type="submit">Close</button>
      </form>
      <dl>
        {KEYS.map(([keys, action]) => (
          <div key={keys}>
            <dt>
              {keys.split(' ').map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{action}</dd>
          </div>
        ))}
      </dl>
      <p className="muted">In the overview, drag to focus the ledger on a range, and turn the wheel to zoom.</p>
    </dialog>
  );
}
