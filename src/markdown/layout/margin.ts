// The quote bars, bullets and indents to the left of a piece.
import { paint, type Style } from '../../terminal/style.ts';
import type { Alert, Container } from '../parse/piece.ts';

const BULLETS = '•◦▪';
const NARROWEST_CONTENT = 16;

export const ALERT_STYLES: Readonly<Record<Alert, Style>> = {
  Note: paint.blue,
  Tip: paint.green,
  Important: paint.magenta,
  Warning: paint.yellow,
  Caution: paint.red,
};
const BAR = `${paint.dim('│')} `;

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
    if (container.kind === 'quote') {
      const bar = container.alert ? `${ALERT_STYLES[container.alert]('│')} ` : BAR;
      return { cells: 2, fresh, first: bar, rest: bar };
    }
    const { ordinal, checked, note } = container;
    const box = checked === undefined ? '' : checked ? '[x] ' : '[ ] ';
    const bullet = note ? `[${note.number ?? '…'}] ` : `${BULLETS[lists % BULLETS.length]} `;
    const marker = (ordinal ? `${ordinal.shown}${ordinal.suffix} ` : bullet) + box;
    const rest = ' '.repeat(marker.length);
    if (!ordinal && !note) lists++;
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
