import type { CSSProperties } from 'react';
import { shownState } from '../../trajectory/format.ts';
import type { Link } from '../../trajectory/link.ts';
import type { Section } from '../../trajectory/model.ts';

const TINTS = {
  running: 'accent',
  failed: 'danger',
  declined: 'danger',
  interrupted: 'warning',
  unfinished: 'warning',
  retried: 'warning',
  inherited: 'muted',
  'rolled back': 'muted',
};

/** Sets `--tint` to one of the theme's colours. */
export const tinted = (colour: string) => ({ '--tint': `var(--${colour})` }) as CSSProperties;

const BUCKET_COLOURS: Record<string, string> = {
  Input: 'user',
  'Cached input': 'system',
  Output: 'assistant',
  Reasoning: 'reasoning',
};

/** The theme's colour for a bucket of tokens. */
export const bucketColour = (label: string) => BUCKET_COLOURS[label] ?? 'muted';

export function Marks({ of }: { of: Section | Link }) {
  const state = shownState(of);
  const marks: (keyof typeof TINTS)[] = state === 'completed' || ('endsLater' in of && of.endsLater) ? [] : [state];
  if ('retried' in of && of.retried) marks.push('retried');
  if ('inherited' in of && of.inherited) marks.push('inherited');
  if ('rolledBack' in of && of.rolledBack) marks.push('rolled back');
  return marks.map((mark) => (
    <span key={mark} className="badge" style={tinted(TINTS[mark])}>
      {mark}
    </span>
  ));
}
