import { failureLines } from '../thread/failure-lines.ts';
import type { Item } from '../thread/model.ts';
import { withoutEscapes } from './format.ts';
import { detached } from './link.ts';

/** What is kept of a call's output once the output itself is let go. */
export interface Result {
  readonly hash: number;
  /** The line that says best why it failed. */
  readonly reason?: string;
}

const REASON_LENGTH = 200;

export function resultOf(item: Item): Result | undefined {
  const output = 'output' in item ? item.output : item.call?.output;
  if (!output) return undefined;
  let hash = output.length;
  if (item.kind === 'command')
    for (let at = 0; at < output.length; at++) hash = Math.imul(hash ^ output.charCodeAt(at), 16_777_619);
  if (item.state !== 'failed') return { hash };
  const lines = withoutEscapes(output).split('\n');
  const reason = lines[failureLines(lines, 1)[0] ?? -1]?.trim().slice(0, REASON_LENGTH);
  return { hash, reason: reason && detached(reason) };
}
