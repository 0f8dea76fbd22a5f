import { type Ref, useEffect, useRef } from 'react';
import { formatCompact, formatCount } from '../../trajectory/format.ts';
import type { Summary, Trajectory } from '../../trajectory/model.ts';
import { switchTheme } from './theme.ts';
import { useKeys } from './use-keys.ts';

interface HeaderProps {
  readonly trajectory: Trajectory | undefined;
  readonly live: boolean;
  readonly onBack: (() => void) | undefined;
}

export function Header({ trajectory, live, onBack }: HeaderProps) {
  const help = useRef<HTMLDialogElement>(null);
  const showHelp = () => help.current?.showModal();
  const { name, title = name ?? 'Trajectory', id, model, cwd, forkedFromId, parentId } = trajectory?.thread ?? {};
  useEffect(() => {
    document.title = `${title} · codexy`;
  }, [title]);
  useKeys({ '?': showHelp, t: switchTheme });

  return (
    <header className="header">
      {onBack && (
        <button type="button" onClick={onBack}>
          ← Back
        </button>
      )}
      <div className="identity">
        <div className="title">
          <h1>{title}</h1>
          {live && <span className="badge live">● live</span>}
          {parentId && (
            <span className="badge" title={`Spawned by ${parentId}`}>
              subagent
            </span>
          )}
          {forkedFromId && (
            <span className="badge" title={`Forked from ${forkedFromId}`}>
              fork
            </span>
          )}
        </div>
        <p className="muted">{[model, cwd, id].filter(Boolean).join('  ·  ')}</p>
      </div>
      {trajectory?.summary && <Totals summary={trajectory.summary} />}
      {trajectory && trajectory.counted < 1 && (
        <label className="muted">
          Counting the thread <progress value={trajectory.counted} />
        </label>
      )}
      <button type="button" aria-label="Switch theme" title="Dark or light (t)" onClick={switchTheme}>
        ◐
      </button>
      <button type="button" aria-label="Help" title="Keys (?)" onClick={showHelp}>
        ?
      </button>
      <Help ref={help} />
    </header>
  );
}

function Totals({ summary }: { summary: Summary }) {
  const figures: Record<string, number | undefined> = {
    Turns: summary.turns,
    Messages: summary.userMessages + summary.assistantMessages,
    'Tool calls': summary.toolCalls,
    Tokens: summary.totalTokens,
    ...(summary.inheritedTokens !== undefined && { Own: summary.ownTokens, Inherited: summary.inheritedTokens }),
    'Unreadable lines': summary.badLines || undefined,
  };
  return (
    <dl className="totals">
      {Object.entries(figures).map(
        ([label, count]) =>
          count !== undefined && (
            <div key={label} title={formatCount(count)}>
              <dt>{label}</dt>
              <dd>{formatCompact(count)}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

const KEYS = [
  ['↑ ↓ j k', 'Select the previous or next row'],
  ['PgUp PgDn', 'Move by a page'],
  ['Home End', 'Go to the first row, or follow the tail'],
  ['← → Space', 'Fold or unfold a turn or a code-mode call'],
  ['z', 'Fold or unfold all turns'],
  ['Enter', 'Open the selected subagent'],
  ['Backspace', 'Go back from a subagent'],
  ['/', 'Search the whole thread'],
  ['[ ]', 'Go to the previous or next failure'],
  ['{ }', 'Leap back or on through the thread'],
  ['x', 'Show only what failed'],
  ['s', 'Show the summary and the statistics'],
  ['f', 'Show the files'],
  ['d', 'Show the diff of the selected record’s turn'],
  ['e', 'Load earlier records'],
  ['g', 'Switch between the ledger and the graph'],
  ['t', 'Switch between dark and light'],
  ['Esc', 'Clear the search, then the filters, then the selection'],
  ['Tab', 'Move between the overview, the ledger and the inspector'],
] as const;

function Help({ ref }: { ref: Ref<HTMLDialogElement> }) {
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
