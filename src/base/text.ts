/** A whole number with commas. The first call of `toLocaleString` loads locale data, which a first frame cannot afford. */
export const formatNumber = (amount: number) => String(amount).replace(/\B(?=(\d{3})+$)/g, ',');

export const count = (amount: number, noun: string) => `${formatNumber(amount)} ${noun}${amount === 1 ? '' : 's'}`;

/** `+1,041 -7`: the lines that a change added and removed. */
export const formatLines = (added: number, removed: number) => `+${formatNumber(added)} -${formatNumber(removed)}`;

export const formatChange = ({ files, added, removed }: Record<'files' | 'added' | 'removed', number>) =>
  `${count(files, 'file')} ${formatLines(added, removed)}`;

/** `812 B`, `26.8 KiB`, `1.2 MiB`. */
export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 2 ** 20 ? `${(bytes / 1024).toFixed(1)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
}

/** It splits no surrogate pair, and costs the same however long the text is. */
export const firstCharacters = (text: string, length: number) =>
  [...text.slice(0, 2 * length)].slice(0, length).join('');

export const oneLine = (text: string) => text.replace(/\s+/g, ' ').trim();

export const escapeRegExp = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** At most `length` characters, with an ellipsis as the last where more were given. */
export function cut(text: string, length: number): string {
  return firstCharacters(text, length) === text ? text : `${firstCharacters(text, length - 1)}…`;
}

export const DAY_MS = 86_400_000;
/** Each unit, with its length and with how many of it there must be. */
const AGES = [
  ['y', 365 * DAY_MS, 2],
  ['mo', 30 * DAY_MS, 2],
  ['d', DAY_MS, 2],
  ['h', 3_600_000, 2],
  ['m', 60_000, 1],
] as const;

/** A span of time in at most four cells: `45s`, `90m`, `3d`. */
export function formatAge(ms: number): string {
  const [unit, size] = AGES.find(([, size, least]) => ms >= least * size) ?? ['s', 1000];
  return `${Math.max(0, Math.floor(ms / size))}${unit}`;
}

export const formatTimeLeft = (ms: number) => `${count(Math.max(0, Math.ceil(ms / DAY_MS)), 'day')} left`;

export function formatSeconds(seconds: number): string {
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds}s`;
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

const DAY_MINUTES = 24 * 60;

export function formatSpan(minutes: number): string {
  if (minutes >= 2 * DAY_MINUTES) return count(Math.round(minutes / DAY_MINUTES), 'day');
  return formatSeconds(minutes * 60).replace(/ 0[ms]$/, '');
}

/** Orders by the numbers in two texts, as in versions. `localeCompare` would first load locale data. */
export function compareNumbered(one: string, other: string): number {
  const [first = [], second = []] = [one, other].map((text) => (text.match(/\d+/g) ?? []).map(Number));
  return first.map((number, at) => number - (second[at] ?? -1)).find(Boolean) ?? first.length - second.length;
}
