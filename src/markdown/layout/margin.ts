// The quote bars, bullets and indents to the left of a piece.
import { paint } from '../../terminal/style.ts';
import type { Container } from '../parse/piece.ts';

const BULLETS = '•◦▪';
const BAR = `${paint.dim('│')} `;
const NARROWEST_CONTENT = 16;

export interface Margin {
  /** The cells that are left for content. */
  readonly room: number;
  /** For the piece's first row, its other rows, and a blank row before and within it. */
  readonly first: string;
  readonly rest: string;
  readonly gapBefore: string;
  readonly gapWithin: string;
}

/** `previous` holds the containers of the row above. An item that is not among them shows its marker. */
export function marginOf(containers: readonly Container[], previous: readonly Container[], width: number): Margin {
  let lists = 0;
  const levels = containers.map((container, depth) => {
    const fresh = previous[depth] !== container;
    if (container.kind === 'quote') return { cells: 2, fresh, first: BAR, rest: BAR };
    const { ordinal, checked } = container;
    const box = checked === undefined ? '' : checked ? '[x] ' : '[ ] ';
    const bullet = `${BULLETS[lists % BULLETS.length]} `;
    const marker = (ordinal ? `${ordinal.shown}${ordinal.suffix} ` : bullet) + box;
    const rest = ' '.repeat(marker.length);
    if (!ordinal) lists++;
    return { cells: marker.length, fresh, first: fresh ? marker : rest, rest };
  });
  // Where nesting would leave too little room, the outer levels give way.
  let room = width - levels.reduce((cells, level) => cells + level.cells, 0);
  while (levels.length > 0 && room < Math.min(NARROWEST_CONTENT, Math.ceil(width / 2)))
    room += levels.shift()?.cells ?? 0;
  const rest = levels.map((level) => level.rest).join('');
  const continued = levels.filter((level) => !level.fresh).map((level) => level.rest);
  const first = levels.map((level) => level.first).join('');
  return { room, first, rest, gapBefore: continued.join('').trimEnd(), gapWithin: rest.trimEnd() };
}
