import { useEffect, useRef } from 'react';
import { formatCompact, formatCount } from '../../trajectory/format.ts';
import type { Summary, Trajectory } from '../../trajectory/model.ts';
import { Help } from './help.tsx';
import { useKeys } from './use-keys.ts';

interface HeaderProps {
  readonly trajectory: Trajectory | undefined;
  readonly live: boolean;
  readonly onBack: (() => void) | undefined;
}

export function Header({ trajectory, live, onBack }: HeaderProps) {
  const help = useRef<HTMLDialogElement>(null);
  const showHelp = () => help.current?.showModal();
  const { name, id, model, cwd, forkedFromId, parentId } = trajectory?.thread ?? {};
  const prompt = trajectory?.sections.find(({ between }) => !between)?.records.find(({ kind }) => kind === 'user');
  const title = name ?? (trajectory?.hasEarlier ? undefined : prompt?.summary) ?? id ?? 'Trajectory';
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

function switchTheme(): void {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  dataset.theme = dark ? 'light' : 'dark';
}
