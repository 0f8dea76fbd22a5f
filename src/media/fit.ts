// Where a formula goes in the grid of cells, and how large. It knows no engine.
import type { CellStyle } from '../terminal/drawing.ts';
import type { Refusal, Request } from './engine.ts';

/** A formula's box in ems: `height` is above its baseline and `depth` below. */
export interface Box {
  readonly width: number;
  readonly height: number;
  readonly depth: number;
}

export interface Fit {
  readonly columns: number;
  readonly rows: number;
  readonly baselineRow: number;
  /** Pixels per em, across and down. */
  readonly emX: number;
  readonly emY: number;
  /** The left end of the baseline, in pixels from the image's top left corner. */
  readonly x: number;
  readonly y: number;
  readonly narrowed: boolean;
}

/** No terminal reports its baseline. Common monospace fonts have it this far down the cell. */
const BASELINE = 0.78;
/** A box of just this depth ends in the hairline tip of a bracket, and losing a little of that is not seen. */
const BRACKET = { depth: 0.25, tip: 0.025 };
/** Round letters reach this far past their box, in ems. */
const OVERSHOOT = 0.012;
/** How far an inline formula may leave the text's baseline, in rows. */
const MAX_SHIFT = 0.13;
const SHRINK = { toOneRow: 0.78, toSaveRow: 0.92, beforeWrapping: 0.8, toFitWidth: 0.4 };
/** Squeezing or stretching by this much is not seen, and fills whole cells without changing the x-height. */
const NUDGE = { min: 0.88, minForLetter: 0.82, max: 1.05 };
const MAX_ROWS = 120;
export const MAX_SIDE = 8000;
const MAX_PIXELS = 6_000_000;

/** The em that gives the text's x-height (0.9 cells wide, 0.43 em), or the largest whose brackets fit in a row. */
function emPixels(cell: CellStyle): number {
  return Math.min(2.08 * cell.width, 0.95 * cell.height);
}

/** The width in ems at which to break a box into lines, or nothing when shrinking alone keeps it easy to read. */
export function wrapWidth(box: Box, maxColumns: number, cell: CellStyle): number | undefined {
  const room = roomColumns(maxColumns, cell) * (cell.width / emPixels(cell));
  return box.width * SHRINK.beforeWrapping > room ? room / SHRINK.toSaveRow : undefined;
}

export function fitBox(box: Box, { display, maxColumns }: Request, cell: CellStyle): Fit | Refusal {
  if (box.width <= 0 || box.height + box.depth <= 0) return { reason: 'The formula draws nothing.' };
  const room = roomColumns(maxColumns, cell);
  const natural = emPixels(cell);
  const widest = (room * cell.width) / box.width;
  if (widest < natural * SHRINK.toFitWidth) {
    return { reason: `The formula is too wide to read in ${room} columns.`, narrowed: true };
  }
  const narrowed = widest < natural;
  const down = (display ? centred : onBaseline)(box, Math.min(natural, widest), cell);
  const across = inColumns(box, down.emY, room, cell);
  const height = down.rows * cell.height;
  if (down.rows > MAX_ROWS || height > MAX_SIDE || height * across.columns * cell.width > MAX_PIXELS) {
    return { reason: 'The formula is too large to draw.', narrowed };
  }
  return { ...down, ...across, narrowed };
}

function roomColumns(maxColumns: number, cell: CellStyle): number {
  return Math.min(maxColumns, Math.floor(MAX_SIDE / cell.width));
}

type Vertical = Pick<Fit, 'rows' | 'baselineRow' | 'emY' | 'y'>;

function centred(box: Box, em: number, cell: CellStyle): Vertical {
  const tall = box.height + box.depth;
  const rows = Math.ceil((tall * em * SHRINK.toSaveRow) / cell.height);
  if (rows === 1) return onBaseline(box, em, cell);
  const emY = Math.min(em, (rows * cell.height - 1) / tall);
  const y = Math.round((rows * cell.height - tall * emY) / 2 + box.height * emY);
  return { rows, baselineRow: Math.max(0, Math.min(rows - 1, Math.floor((y - 1) / cell.height))), emY, y };
}

function onBaseline(box: Box, em: number, cell: CellStyle): Vertical {
  const baseline = Math.round(cell.height * BASELINE);
  const height = Math.max(box.height + OVERSHOOT, 0.01);
  const depth = Math.max(box.depth - (Math.abs(box.depth - BRACKET.depth) < 0.001 ? BRACKET.tip : -OVERSHOOT), 0.01);

  /** The best placing with so many rows above and below the text's. Past `least`, a shift must earn its keep in size. */
  const place = (above: number, below: number, least: number): Vertical => {
    const rows = above + 1 + below;
    const at = (shift: number) => {
      const y = above * cell.height + baseline + shift;
      const emY = Math.min(em, y / height, (rows * cell.height - y) / depth);
      const score = (emY >= em * least ? 1 : 0) + emY / em - (1.5 * Math.abs(shift)) / cell.height;
      return { rows, baselineRow: above, emY, y, score };
    };
    const reach = Math.floor(cell.height * MAX_SHIFT);
    const shifts = Array.from({ length: 2 * reach + 1 }, (_, index) => at(index - reach));
    const { score: _, ...best } = shifts.reduce((a, b) => (b.score > a.score ? b : a));
    return best;
  };

  const oneRow = place(0, 0, SHRINK.toOneRow);
  if (oneRow.emY >= em * SHRINK.toOneRow) return oneRow;
  const above = Math.max(0, Math.ceil((height * em - baseline) / cell.height));
  const below = Math.max(0, Math.ceil((depth * em - (cell.height - baseline)) / cell.height));
  const tighter = [
    above > 0 && place(above - 1, below, SHRINK.toSaveRow),
    below > 0 && place(above, below - 1, SHRINK.toSaveRow),
  ];
  return tighter.find((fit): fit is Vertical => fit && fit.emY >= em * SHRINK.toSaveRow) ?? place(above, below, 1);
}

function inColumns(box: Box, em: number, room: number, cell: CellStyle): Pick<Fit, 'columns' | 'emX' | 'x'> {
  const cells = (box.width * em) / cell.width;
  const fewer = Math.floor(cells);
  const squeeze = fewer / cells >= (fewer === 1 ? NUDGE.minForLetter : NUDGE.min) && cells - fewer < 0.6;
  const columns = Math.min(room, squeeze ? fewer : Math.ceil(cells));
  const emX = em * Math.min(columns / cells, NUDGE.max);
  return { columns, emX, x: (columns * cell.width - box.width * emX) / 2 };
}
