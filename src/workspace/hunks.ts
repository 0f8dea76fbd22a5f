// The hunks between two versions of a file, and the way back from one. Latin-1 carries any bytes through unchanged.
import { diffArrays } from 'diff';

export interface HunkLine {
  readonly sign: '+' | '-' | ' ';
  /** Its number on each side that has it. */
  readonly before?: number;
  readonly after?: number;
  readonly text: string;
  readonly lacksNewline?: boolean;
}

/** The lines that a hunk takes on each side, from 0 and without the end. */
export interface HunkRange {
  readonly before: readonly [number, number];
  readonly after: readonly [number, number];
}

export interface Hunk extends HunkRange {
  readonly lines: readonly HunkLine[];
}

const CONTEXT = 3;
/** The search takes the square of this. Past it, all between the first change and the last counts as replaced. */
const MOST_EDITS = 2000;

const linesOf = (bytes: Buffer): string[] => bytes.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];

function signsBetween(before: string[], after: string[]): string {
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [old, fresh] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  const parts = old.length && fresh.length ? diffArrays(old, fresh, { maxEditLength: MOST_EDITS }) : undefined;
  const middle =
    parts?.map(({ added, removed, value }) => (added ? '+' : removed ? '-' : ' ').repeat(value.length)).join('') ??
    '-'.repeat(old.length) + '+'.repeat(fresh.length);
  return ' '.repeat(head) + middle + ' '.repeat(tail);
}

export function hunksBetween(beforeBytes: Buffer, afterBytes: Buffer): Hunk[] {
  const [old, fresh] = [linesOf(beforeBytes), linesOf(afterBytes)];
  const signs = signsBetween(old, fresh);
  let [passed, before, after] = [0, 0, 0];
  return [...signs.matchAll(new RegExp(`[+-]+(?: {1,${2 * CONTEXT}}[+-]+)*`, 'g'))].map(({ index, 0: run }) => {
    const start = Math.max(0, index - CONTEXT);
    before += start - passed;
    after += start - passed;
    passed = index + run.length + CONTEXT;
    const from = { before, after };
    const lines = ([...signs.slice(start, passed)] as HunkLine['sign'][]).map((sign): HunkLine => {
      const line = (sign === '-' ? old[before] : fresh[after]) ?? '';
      return {
        sign,
        before: sign === '+' ? undefined : ++before,
        after: sign === '-' ? undefined : ++after,
        text: Buffer.from(line.replace(/\r?\n$/, ''), 'latin1').toString(),
        lacksNewline: !line.endsWith('\n') || undefined,
      };
    });
    return { before: [from.before, before], after: [from.after, after], lines };
  });
}

export function withoutHunk(before: Buffer, after: Buffer, hunk: HunkRange): Buffer {
  const lines = linesOf(after);
  const parts = [lines.slice(0, hunk.after[0]), linesOf(before).slice(...hunk.before), lines.slice(hunk.after[1])];
  return Buffer.from(parts.flat().join(''), 'latin1');
}
