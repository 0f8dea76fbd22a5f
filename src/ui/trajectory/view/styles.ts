import { portableMarkdown } from '../../../markdown/portable.ts';
import { paint, type Style } from '../../../terminal/style.ts';
import { truncate } from '../../../terminal/width.ts';
import type { ItemState } from '../../../thread/model.ts';
import { formatDuration, withoutFolder } from '../../../trajectory/format.ts';
import type { RecordKind, TrajectoryRecord } from '../../../trajectory/model.ts';
import { shortLine } from '../../kit/text-rows.ts';

/** Each kind has a mark of its own, so that none depends on colour. */
const KINDS: Record<RecordKind, { mark: string; style: Style }> = {
  user: { mark: '›', style: paint.cyan },
  assistant: { mark: '●', style: paint.blue },
  reasoning: { mark: '∴', style: paint.blue },
  tool: { mark: '▪', style: paint.green },
  'nested-tool': { mark: '▫', style: paint.green },
  subagent: { mark: '◆', style: paint.magenta },
  system: { mark: '§', style: paint.dim },
  context: { mark: '≡', style: paint.dim },
  compaction: { mark: '≈', style: paint.magenta },
  notice: { mark: '!', style: paint.yellow },
  unknown: { mark: '?', style: paint.dim },
};

export const STATES: Record<ItemState | 'unfinished', string> = {
  running: paint.cyan('◦ running'),
  unfinished: paint.yellow('◌ unfinished'),
  completed: '',
  failed: paint.red('✗ failed'),
  declined: paint.yellow('✗ declined'),
  interrupted: paint.yellow('■ interrupted'),
};

export const styleOf = ({ kind, state }: Pick<TrajectoryRecord, 'kind' | 'state'>) =>
  state === 'failed' ? paint.red : KINDS[kind].style;

export const nameOf = ({ kind, label }: Pick<TrajectoryRecord, 'kind' | 'label'>) =>
  `${KINDS[kind].mark} ${shortLine(label)}`;

/** With a patch's paths relative to the thread's folder. */
export function summaryOf({ item, summary, code }: TrajectoryRecord, cwd: string | undefined): string {
  if (item.kind === 'assistant') return shortLine(portableMarkdown(summary));
  return shortLine(item.kind === 'patch' || code ? withoutFolder(cwd, summary) : summary);
}

/** The summary gives way, so that the line which a search matched is in sight. */
export const withExcerpt = (summary: string, excerpt: string | undefined, width: number) =>
  excerpt ? `${truncate(summary, Math.floor(width / 4))}  ${paint.yellow(`» ${shortLine(excerpt)}`)}` : summary;

export const stateOf = ({ state, retried }: TrajectoryRecord) =>
  [retried && paint.yellow('↻ retried'), STATES[state]].filter(Boolean).join(' ');

export const took = ({ durationMs }: { durationMs?: number }) => formatDuration(durationMs);
