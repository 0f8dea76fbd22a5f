import type { CellStyle } from '../../terminal/drawing.ts';
import { type Fit, MAX_SIDE } from '../fit.ts';

/** A formula's place on the sheet, in pixels from the top left corner. */
export interface Slot extends Fit {
  readonly index: number;
  readonly left: number;
  readonly top: number;
}

/** One page that holds a whole batch, because pdftocairo's cost is mostly per page. */
export interface Sheet {
  readonly width: number;
  readonly height: number;
  readonly slots: readonly Slot[];
}

const MAX_PIXELS = 4_000_000;

/** Packs formulas on shelves, tallest first. The sheet takes at least one, and leaves out those that it has no room for. */
export function packSheet(fits: ReadonlyMap<number, Fit>, cell: CellStyle): Sheet {
  const sorted = [...fits].sort(([, a], [, b]) => b.rows - a.rows || b.columns - a.columns);
  const widths = sorted.map(([, fit]) => fit.columns * cell.width);
  const total = widths.reduce((sum, width) => sum + width, 0);
  const width = Math.max(...widths, Math.min(total, 2048));
  const slots: Slot[] = [];
  let [left, top, height] = [0, 0, 0];
  for (const [index, fit] of sorted) {
    if (left + fit.columns * cell.width > width) [left, top] = [0, height];
    const bottom = Math.max(height, top + fit.rows * cell.height);
    if (slots.length > 0 && (bottom > MAX_SIDE || bottom * width > MAX_PIXELS)) break;
    slots.push({ ...fit, index, left, top });
    left += fit.columns * cell.width;
    height = bottom;
  }
  return { width, height, slots };
}
