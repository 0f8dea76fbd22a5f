import { safeLine } from '../../../terminal/safe-text.ts';
import { paint } from '../../../terminal/style.ts';
import type { ItemState } from '../../../thread/model.ts';
import { formatDuration } from '../../../trajectory/format.ts';
import type { RecordKind, TrajectoryRecord } from '../../../trajectory/model.ts';

export type Style = (text: string) => string;

/** Each kind has a mark of its own, so that none depends on colour. */
export const KINDS: Record<RecordKind, { mark: string; style: Style }> = {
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

export const STATES: Record<ItemState, string> = {
  running: paint.cyan('◦ running'),
  completed: '',
  failed: paint.red('✗ failed'),
  declined: paint.yellow('✗ declined'),
  interrupted: paint.yellow('■ interrupted'),
};

export const line = (text: string) => safeLine(text.slice(0, 400));

export const styleOf = ({ kind, state }: TrajectoryRecord) => (state === 'failed' ? paint.red : KINDS[kind].style);

export const nameOf = ({ kind, label }: TrajectoryRecord) => `${KINDS[kind].mark} ${line(label)}`;

/** With a patch's paths relative to the thread's folder. */
export function summaryOf({ item, summary }: TrajectoryRecord, cwd: string | undefined): string {
  return line(item.kind === 'patch' && cwd ? summary.replaceAll(` ${cwd}/`, ' ') : summary);
}

export const stateOf = ({ state, retried }: TrajectoryRecord) =>
  [retried && paint.yellow('↻ retried'), STATES[state]].filter(Boolean).join(' ');

export const took = ({ durationMs }: { durationMs?: number }) => formatDuration(durationMs);

/** The first row to show, scrolled from `top` no further than it takes to hold `index` with a row around it. */
export function scrolledTo(index: number, top: number, height: number, length: number): number {
  const margin = height > 4 ? 1 : 0;
  return Math.max(0, Math.min(Math.max(top, index + margin - height + 1), index - margin, length - height));
}
