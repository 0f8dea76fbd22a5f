import { count, formatAge, formatTimeLeft } from '../../base/text.ts';
import { paint } from '../../terminal/style.ts';
import { truncate } from '../../terminal/width.ts';
import type { Task } from '../../thread/task.ts';
import { shortLine } from '../kit/text-rows.ts';
import { type BinEntry, type Section, sectionOf } from './listing.ts';

/**
 * Each status has a mark of its own, so that none depends on colour. No colour is made bold: many terminals brighten it
 * then, past reading on a light background.
 */
export const STATUS_STYLES: Record<Section, { mark: string; label: string; style(text: string): string }> = {
  'needs-you': { mark: '◆', label: 'Needs you', style: paint.yellow },
  review: { mark: '✓', label: 'To review', style: paint.green },
  working: { mark: '●', label: 'Working', style: paint.cyan },
  ready: { mark: '✓', label: 'Ready', style: paint.green },
  failed: { mark: '✗', label: 'Failed', style: paint.red },
  held: { mark: '◐', label: 'Held', style: paint.magenta },
  inactive: { mark: '○', label: 'Inactive', style: paint.dim },
};

const SEEN_ENDINGS = {
  completed: { mark: '✓', label: 'Finished', style: paint.dim },
  failed: { mark: '✗', label: 'Failed', style: paint.dim },
};

/** An inactive task still tells how it ended. */
export function styleOf(task: Task) {
  const section = sectionOf(task);
  const ending = section === 'inactive' && task.inbox?.ending;
  return ending ? SEEN_ENDINGS[ending] : STATUS_STYLES[section];
}

export const OVERLAP = '⇄';
export const HELD = 'Open in another process';
export const MISSING = 'Its history file is missing';

export const timeLeft = ({ unreadable, expiresAt }: BinEntry, now: number) =>
  unreadable ? 'no expiry' : expiresAt <= now ? 'expired' : formatTimeLeft(expiresAt - now);

export const titleOf = (task: Task) => shortLine(task.title) || 'Empty task';

/** Tasks as a sentence names them. */
export function nameOf(tasks: readonly Task[]): string {
  const [only] = tasks;
  return only && tasks.length === 1 ? `“${truncate(titleOf(only), 32)}”` : count(tasks.length, 'task');
}

/** A list is not drawn again each second. */
export const ageOf = ({ updatedAt }: Task, now: number) =>
  now - updatedAt < 60_000 ? 'now' : formatAge(now - updatedAt);
