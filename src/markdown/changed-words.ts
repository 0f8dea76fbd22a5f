import { diffArrays } from 'diff';
import { type Tint, tint } from '../terminal/tints.ts';

type Range = [start: number, end: number];

const WORD = /[\p{L}\p{N}_]+|\s+|\P{M}\p{M}*|./gu;
const LONGEST_LINE = 500;
/** How many added lines are tried for each removed one, and how much of two lines must be the same. */
const CANDIDATES = 6;
const LEAST_SHARED = 0.5;

/** Pairs each removed line with the added one that it became, and marks in `painted` where the two differ. */
export function markChangedWords(signs: readonly string[], texts: readonly string[], painted: string[]): string[] {
  let free = 0;
  for (const [old, sign] of signs.entries()) {
    if (sign !== '-') continue;
    if (signs[old - 1] !== '-') for (free = old; signs[free] === '-' || signs[free] === '\\'; ) free++;
    let best: (ReturnType<typeof compare> & { at: number }) | undefined;
    for (let at = free; at < free + CANDIDATES && signs[at] === '+'; at++) {
      const found = compare(texts[old] ?? '', texts[at] ?? '');
      if (found.shared >= LEAST_SHARED && found.shared > (best?.shared ?? 0)) best = { ...found, at };
    }
    if (!best) continue;
    painted[old] = marked(painted[old] ?? '', best.removed, 'removedWord');
    painted[best.at] = marked(painted[best.at] ?? '', best.added, 'addedWord');
    free = best.at + 1;
  }
  return painted;
}

function compare(before: string, after: string): { shared: number; removed: Range[]; added: Range[] } {
  const [removed, added]: [Range[], Range[]] = [[], []];
  const isShort = Math.max(before.length, after.length) <= LONGEST_LINE;
  const parts = isShort
    ? diffArrays(before.match(WORD) ?? [], after.match(WORD) ?? [], { maxEditLength: 60 })
    : undefined;
  let [from, to, same] = [0, 0, 0];
  for (const part of parts ?? []) {
    const text = part.value.join('');
    if (part.removed) extend(removed, from, from + text.length);
    else if (part.added) extend(added, to, to + text.length);
    else same += text.replaceAll(' ', '').length;
    if (!part.added) from += text.length;
    if (!part.removed) to += text.length;
  }
  return { shared: (2 * same) / (before + after).replaceAll(' ', '').length || 0, removed, added };
}

/** A lone space or comma between two changes reads better as part of them. */
function extend(ranges: Range[], start: number, end: number): void {
  const last = ranges.at(-1);
  if (last && start - last[1] <= 1) last[1] = end;
  else ranges.push([start, end]);
}

/** The ranges count the text without its styles. */
function marked(styled: string, ranges: readonly Range[], name: Tint): string {
  const units = styled.match(/(?:\x1b\[[\d;]*m)*(?:[^\x1b]|$)/g) ?? [];
  for (const [start, end] of ranges.toReversed())
    units.splice(start, end - start, tint(name)(units.slice(start, end).join('')));
  return units.join('');
}
