// A figure that was not recorded is written as nothing.
import { formatNumber } from '../base/text.ts';

const two = (value: number) => String(value).padStart(2, '0');

/** `340 ms`, `2.7 s`, `3 m 05 s`, `2 h 10 m`. */
export function formatDuration(ms: number | undefined): string {
  if (ms === undefined) return '';
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 3600) return `${Math.floor(seconds / 60)} m ${two(seconds % 60)} s`;
  const minutes = Math.round(seconds / 60);
  return `${Math.floor(minutes / 60)} h ${two(minutes % 60)} m`;
}

/** `139,028`. */
export const formatCount = (count: number | undefined) => (count === undefined ? '' : formatNumber(count));

/** `812`, `26.8k`, `1.2M`. */
export function formatCompact(count: number | undefined): string {
  if (count === undefined) return '';
  if (count < 1000) return String(count);
  return count < 999_950 ? `${(count / 1e3).toFixed(1)}k` : `${(count / 1e6).toFixed(1)}M`;
}

/** Rounded down, so that only finished work reads `100%`. */
export const formatProgress = (share = 0) => `${Math.floor(share * 100)}%`;

/** Local time: `14:03:07`, or `14:03:07.250`. */
export function formatClock(at: number | undefined, withMs = false): string {
  if (at === undefined) return '';
  const date = new Date(at);
  const clock = [date.getHours(), date.getMinutes(), date.getSeconds()].map(two).join(':');
  return withMs ? `${clock}.${String(date.getMilliseconds()).padStart(3, '0')}` : clock;
}

/** Local time: `2026-03-01 14:03:07.250`. */
export function formatMoment(at: number | undefined): string {
  if (at === undefined) return '';
  return `${formatDay(at)} ${formatClock(at, true)}`;
}

/** Local time: `2026-03-01`. */
export function formatDay(at: number): string {
  const date = new Date(at);
  return `${date.getFullYear()}-${two(date.getMonth() + 1)}-${two(date.getDate())}`;
}

/** A clock time, with its date in a thread that spans days. */
export const formatTime = (at: number | undefined, spansDays?: boolean) =>
  at !== undefined && spansDays ? `${formatDay(at)} ${formatClock(at)}` : formatClock(at);

const ESCAPES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\(B)/g;

/** Without a program's colours and cursor movements. */
export const withoutEscapes = (text: string) => (text.includes('\x1b') ? text.replace(ESCAPES, '') : text);

export const relativeTo = (folder: string | undefined, path: string) =>
  folder && path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : path;

export function sectionTitle({ between, number }: { readonly between: boolean; readonly number?: number }): string {
  return between ? 'Between turns' : number === undefined ? 'Turn' : `Turn ${formatCount(number)}`;
}

/** A turn that no program runs any more, and whose end was not recorded, is not known to have been interrupted. */
export const shownState = <State>({ state, unfinished }: { readonly state: State; readonly unfinished?: boolean }) =>
  unfinished ? 'unfinished' : state;

/** A row's words, with the paths in them relative to the thread's folder. */
export const withoutFolder = (folder: string | undefined, text: string) =>
  folder ? text.replaceAll(` ${folder}/`, ' ') : text;

/** The turns that these sections cover, once they are numbered. */
export function turnSpan(sections: readonly { readonly number?: number }[]) {
  const [from, to] = [sections.find(({ number }) => number)?.number, sections.findLast(({ number }) => number)?.number];
  if (from === undefined || to === undefined) return undefined;
  return {
    from,
    to,
    words: from === to ? `turn ${formatCount(from)}` : `turns ${formatCount(from)}–${formatCount(to)}`,
  };
}
