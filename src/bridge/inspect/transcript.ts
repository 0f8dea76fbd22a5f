import type { Item, Thread, Turn } from '../../thread/model.ts';
import { isWakingPrompt, parseHeartbeat } from './heartbeat.ts';

export const KINDS = ['user', 'assistant', 'heartbeat', 'developer', 'tool', 'turn-end'] as const;
export type Kind = (typeof KINDS)[number];

export interface TranscriptEntry {
  readonly at?: number;
  readonly kind: Kind;
  readonly text: string;
  /** The user took its turn back. */
  readonly rolledBack?: boolean;
  /** It was said in the thread that this one was forked from. */
  readonly inherited?: boolean;
}

type Said = Pick<TranscriptEntry, 'kind' | 'text'>;

/** A thread as one list, oldest first. Reasoning, the system prompt and bookkeeping are left out. */
export function transcriptOf({ turns }: Thread): TranscriptEntry[] {
  return turns.flatMap(entriesOf).map(({ entry }) => entry);
}

/** A turn's entries, each with the item that it tells of. */
export function entriesOf(turn: Turn): { entry: TranscriptEntry; item?: Item }[] {
  const mark = { ...(turn.rolledBack && { rolledBack: true }), ...(turn.inherited && { inherited: true }) };
  const entries = turn.items.flatMap((item) => {
    const said = saidIn(item);
    const at = (item.call && item.startedAt) ?? item.completedAt ?? item.startedAt;
    return said ? [{ entry: { at, ...said, ...mark }, item }] : [];
  });
  // Versions without turn marks record no end.
  if (turn.state === 'running' || turn.between || turn.completedAt === undefined) return entries;
  return [...entries, { entry: { at: turn.completedAt, ...endOf(turn), ...mark } }];
}

function endOf({ state, error, finalMessage = '' }: Turn): Said {
  if (state !== 'completed') return { kind: 'turn-end', text: error ? `${state}: ${error}` : state };
  const beat = parseHeartbeat(finalMessage);
  if (beat) return { kind: 'heartbeat', text: [beat.decision, beat.message].filter(Boolean).join(': ') };
  return { kind: 'turn-end', text: finalMessage };
}

export function saidIn(item: Item): Said | undefined {
  const tool = (call: string, output = ''): Said => {
    const mark = item.state === 'completed' ? '' : `[${item.state}] `;
    return { kind: 'tool', text: `${mark}${call}\n${output}`.trimEnd() };
  };
  switch (item.kind) {
    case 'user':
      if (isWakingPrompt(item.text)) return { kind: 'heartbeat', text: item.text };
      return { kind: 'user', text: item.text || item.images.map(() => '[image]').join(' ') };
    case 'assistant':
    case 'proposal':
      return { kind: 'assistant', text: item.text };
    case 'context':
      if (item.role === 'system' || item.role === 'tools') return undefined;
      return { kind: 'developer', text: item.author ? `${item.author}: ${item.text}` : item.text };
    case 'command':
      return tool(`$ ${item.command}`, item.output);
    case 'patch':
      return tool(`apply_patch ${item.changes.map(({ kind, path }) => `${kind} ${path}`).join(', ')}`);
    case 'tool':
      return tool(`${item.name} ${item.input}`, item.output);
    case 'plan':
      return tool('update_plan', item.steps.map(({ status, text }) => `${status}: ${text}`).join('\n'));
    case 'search':
      return tool(`web_search ${item.query}`);
    case 'image':
      return tool(`${item.generated ? 'generate_image' : 'view_image'} ${item.path ?? ''}`);
    case 'subagent':
      return tool([item.action, ...item.threadIds].join(' '), item.text);
    case 'reasoning':
    case 'compaction':
    case 'notice':
    case 'unknown':
      return undefined;
  }
}
