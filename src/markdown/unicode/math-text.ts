import { diagramsAsGrids } from '../../math/diagram-grid.ts';
import { safeText } from '../../terminal/safe-text.ts';
import { textWidth } from '../../terminal/width.ts';
import { paint } from './box.ts';
import { fitted } from './line-breaks.ts';
import { oneLine } from './one-line.ts';
import { parseFormula } from './parse.ts';
import { wrapLine } from './wrap.ts';

// Rows are padded, so without a bound the output could grow with the square of the input.
const MAX_WIDTH = 500;
// Longer source fills several screens, and laying it out on every frame would stall the stream.
const MAX_DRAWN_LENGTH = 8192;

/** A formula as one unstyled line. */
export function inlineMathText(tex: string): string {
  return oneLine(parseFormula(diagramsAsGrids(safeText(tex)))).trim();
}

/** A formula as unstyled rows, none wider than `width`. An empty formula has no rows. */
export function displayMathText(tex: string, width: number): string[] {
  if (!(width >= 1)) return [];
  const room = Math.min(Math.floor(width), MAX_WIDTH);
  const nodes = parseFormula(diagramsAsGrids(safeText(tex)));
  const box = tex.length <= MAX_DRAWN_LENGTH ? fitted(nodes, room) : undefined;
  const drawn = box && paint(box);
  // Characters measured apart can join into a wider one, as a digit and a keycap mark do.
  const rows = drawn?.every((row) => textWidth(row) <= room) ? drawn : wrapLine(oneLine(nodes).trim(), room);
  return rows.slice(Math.max(0, rows.findIndex(Boolean)), rows.findLastIndex(Boolean) + 1);
}
