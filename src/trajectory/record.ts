import { oneLine } from '../base/text.ts';
import type { ContextRole, Item } from '../thread/model.ts';
import { cellWords } from './cell.ts';
import { withoutEscapes } from './format.ts';
import type { RecordKind, TrajectoryRecord } from './model.ts';

export type Lane = 'input' | 'model' | 'tool';

const SUMMARY_LENGTH = 200;
const MODEL_PROSE = new Set<RecordKind>(['assistant', 'reasoning', 'compaction']);
const SUBAGENT_MOMENTS = new Set(['started', 'interacted', 'interrupted', 'completed']);
const CONTEXT_LABELS: Record<ContextRole, string> = {
  system: 'system prompt',
  developer: 'instructions',
  user: 'context',
  agent: 'agent message',
  tools: 'tool schemas',
};

export function laneOf({ kind }: Pick<TrajectoryRecord, 'kind'>): Lane {
  if (kind === 'tool' || kind === 'nested-tool' || kind === 'subagent') return 'tool';
  return MODEL_PROSE.has(kind) ? 'model' : 'input';
}

/** The first and last moment at which a record is known to have been active. */
export function extentOf({ startedAt, durationMs, completedAt }: TrajectoryRecord): [number, number] | undefined {
  if (startedAt !== undefined) return [startedAt, startedAt + (durationMs ?? 0)];
  return completedAt === undefined ? undefined : [completedAt, completedAt];
}

export function recordOf(item: Item, place: Pick<TrajectoryRecord, 'id' | 'sectionId' | 'parentId'>): TrajectoryRecord {
  const kind = kindOf(item);
  const isInstant = laneOf({ kind }) === 'input';
  const [label, text] = wordsOf(item);
  const name = item.call?.name ?? label;
  const start = withoutEscapes(text.slice(0, 4 * SUMMARY_LENGTH));
  return {
    ...place,
    kind,
    step: item.step === undefined ? undefined : item.step + 1,
    callId: item.call?.id || undefined,
    // The tools for subagents share a namespace, which would fill the column.
    label: kind === 'subagent' ? name.replace(/^\w+\./, '') : name,
    summary: shortened(MODEL_PROSE.has(kind) ? plainProse(start) : start),
    state: item.yielded && item.state === 'interrupted' ? 'unfinished' : item.state,
    retried: (item.kind === 'notice' && item.level === 'retry') || undefined,
    startedAt: item.startedAt ?? (isInstant ? item.completedAt : undefined),
    durationMs: isInstant ? undefined : measuredOf(item),
    completedAt: item.state === 'running' ? undefined : item.completedAt,
    threadIds: item.kind === 'subagent' && item.threadIds.length > 0 ? item.threadIds : undefined,
    item,
  };
}

const shortened = (text: string) =>
  oneLine(text)
    .slice(0, SUMMARY_LENGTH)
    .replace(/[\ud800-\udbff]$/, '');

/** The record of a code-mode cell, with what its calls did as its summary. It is the same one if that is no news. */
export function withCalls(cell: TrajectoryRecord, calls: readonly Item[]): TrajectoryRecord {
  const did = calls
    .map((call) => wordsOf(call))
    .map(([label, text], at) =>
      ['command', 'patch'].includes(calls[at]?.kind ?? '') ? text.slice(0, SUMMARY_LENGTH) : label,
    );
  const summary = shortened(cellWords(wordsOf(cell.item)[1], did) ?? cell.summary);
  return summary === cell.summary ? cell : { ...cell, summary, code: cell.code ?? cell.summary };
}

export function durationOf(timed: Pick<Item, 'state' | 'startedAt' | 'completedAt' | 'durationMs'>) {
  const { state, startedAt, completedAt, durationMs } = timed;
  if (state === 'running') return undefined;
  if (durationMs !== undefined || startedAt === undefined || completedAt === undefined) return durationMs;
  return completedAt >= startedAt ? completedAt - startedAt : undefined;
}

/**
 * Codex stamps a subagent's start or end as one moment, with two readings of the clock. It does the same for a command
 * that ends before it begins to time it. Neither is a duration.
 */
function measuredOf(item: Item): number | undefined {
  const ms = durationOf(item);
  const isMoment = item.kind === 'subagent' && SUBAGENT_MOMENTS.has(item.action);
  return isMoment || ms === undefined || ms < 1 ? undefined : ms;
}

function kindOf(item: Item): RecordKind {
  switch (item.kind) {
    case 'proposal':
      return 'assistant';
    case 'context':
      return item.role === 'system' ? 'system' : 'context';
    case 'plan':
    case 'command':
    case 'patch':
    case 'tool':
    case 'search':
    case 'image':
      return item.parentId ? 'nested-tool' : 'tool';
    default:
      return item.kind;
  }
}

function wordsOf(item: Item): [label: string, text: string] {
  switch (item.kind) {
    case 'user':
      return ['user', item.images.length > 0 ? `[${item.images.length} attached] ${item.text}` : item.text];
    case 'assistant':
    case 'reasoning':
      return [item.kind, item.text];
    case 'proposal':
      return ['proposed plan', item.text];
    case 'plan':
      return ['plan', item.explanation ?? item.steps.map(({ text }) => text).join(' · ')];
    case 'command':
      return ['command', item.command];
    case 'patch':
      return ['patch', item.changes.map(({ path, kind }) => `${kind} ${path}`).join(', ')];
    case 'tool':
      return [item.name, item.input];
    case 'search':
      return ['web search', item.query];
    case 'image':
      return [item.generated ? 'generate image' : 'view image', item.path ?? ''];
    case 'subagent':
      return [`agent ${item.action}`, item.text || item.threadIds.join(', ')];
    case 'compaction':
      return ['compaction', item.summary ?? ''];
    case 'context':
      return [CONTEXT_LABELS[item.role], item.text];
    case 'notice':
      return [item.level === 'retry' ? 'retry' : 'notice', item.text];
    case 'unknown':
      return ['unknown', item.type];
  }
}

const BLOCK_MARKS = /^ {0,3}(?:#{1,6} +|> ?|```+[\w+-]*[ \t\r]*$)/gm;
const TITLE = /^\s*\*\*([^*\n]+)\*\*[ \t\r]*\n\s*(?=\S)/;
/** Code and math come first, so that the stars inside them are left alone. */
const INLINE =
  /`([^`\n]+)`|\$[^$\n]+\$|(?<![\w*])\*\*([^\s*](?:[^\n]*?\S)??)\*\*|\[([^[\]\n]+)\]\((?:https?:|\/)[^)\n]*\)/g;

const plainInline = (text: string): string =>
  text.replace(INLINE, (whole, code, bold, link) => code ?? ((bold ?? link) ? plainInline(bold ?? link) : whole));

/** Prose for a one-line summary, without Markdown's commonest marks. It runs for every record, so it is no parser. */
const plainProse = (text: string) => plainInline(text.replace(TITLE, '$1 · ').replace(BLOCK_MARKS, ''));
