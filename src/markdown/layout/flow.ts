// Flows styled prose and its formulas into rows.
import type { Diagram, Drawing, Formula, Picture, ShownDiagram, ShownPicture } from '../../terminal/drawing.ts';
import { MARKER_RUN } from '../../terminal/markers.ts';
import { paint, unstyled } from '../../terminal/style.ts';
import { textWidth } from '../../terminal/width.ts';
import { type Prose, SLOT, type Slot } from '../parse/piece.ts';
import { displayMathText, inlineMathText } from '../unicode/math-text.ts';
import { wrapRow } from '../wrap.ts';
import type { FileLink } from './links.ts';
import { pictureLink, pictureReason } from './picture-label.ts';

export interface Draw {
  /** A formula's image, or nothing where it is to be text. */
  formula(formula: Formula, maxColumns: number): Drawing | undefined;
  picture(picture: Picture, maxColumns: number): ShownPicture;
  diagram(diagram: Diagram, maxColumns: number): ShownDiagram;
  readonly fileLink: FileLink;
}

/** Asks for a blank row. Neighbouring gaps make one row, and those at the ends of a document none. */
export const GAP = null;
export type FlowRow = string | typeof GAP;

interface Placed {
  readonly slot: Slot;
  readonly drawing: Drawing;
}

// Holds the place of display math or a picture on a row of its own while the text around it is wrapped.
const DISPLAY = '\u{10fffb}';
const AFTER_DISPLAY = new RegExp(`(${DISPLAY}\\n) +`, 'gu');
// A slot, with the punctuation that would be stranded after display math.
const SLOT_AND_STOP = new RegExp(`${SLOT}([.,;:，。；：](?=\\s|$|(?<=[^ -~])))?`, 'gu');

export interface FlowOptions {
  /** Keeps display math in the line, as a table's cell needs. */
  readonly inlineOnly?: boolean;
  /** Gives the last row back as `carry`, to start the prose that continues it. */
  readonly continues?: boolean;
}

export function flow(
  prose: Prose,
  width: number,
  draw: Draw,
  options: FlowOptions = {},
): { rows: FlowRow[]; carry?: Prose } {
  const placed: Placed[] = [];
  const displays: FlowRow[][] = [];
  let next = 0;
  const text = prose.text.replace(SLOT_AND_STOP, (_, stop: string | undefined = '', index: number) => {
    const slot = prose.slots[next++];
    if (slot?.picture) {
      const shown = draw.picture(slot.picture, width);
      const label = paint.dim(`(${pictureLink(slot.source, shown)})`) + pictureReason(shown) + stop;
      if (!shown.drawing) return label;
      displays.push([...shown.drawing.rows]);
      return `${label}\n${DISPLAY}\n`;
    }
    if (!slot?.formula) return (slot?.source ?? '') + stop;
    const drawing = draw.formula(slot.formula, width);
    if (slot.formula.display && !options.inlineOnly) {
      displays.push([GAP, ...displayRows(slot.formula, drawing, stop, width)]);
      return `\n${DISPLAY}\n`;
    }
    if (!drawing) return inlineMathText(slot.formula.tex) + stop;
    placed.push({ slot, drawing });
    // Two images that touched would be one run of markers, with nowhere to break.
    return (prose.text.endsWith(SLOT, index) ? ' ' : '') + drawing.rows[drawing.baselineRow] + stop;
  });

  const lines = wrapRow(text.replace(AFTER_DISPLAY, '$1'), width);
  const last = options.continues && !lines.at(-1)?.includes(DISPLAY) ? lines.pop() : undefined;
  const rows: FlowRow[] = [];
  for (const line of lines) {
    if (line.includes(DISPLAY)) rows.push(...(displays.shift() ?? []), GAP);
    else if (line.trim() === '') rows.push(GAP);
    else rows.push(...withTallRows(line, placed));
  }
  if (last === undefined) return { rows };
  // Marker codes do not outlive a flush, so the carried row holds its formulas as slots again.
  return { rows, carry: { text: last.replace(MARKER_RUN, SLOT), slots: placed.map(({ slot }) => slot) } };
}

/** Where a bullet belongs: a tall inline formula puts rows of its own above the first line of text. */
export function firstTextRow(rows: readonly FlowRow[]): number {
  const index = rows.findIndex((row) => !row || unstyled(row).replace(MARKER_RUN, '').trim() !== '');
  return rows[index] ? index : 0;
}

/** A row, with the rows that its images need above and below. It takes those images off the front of `placed`. */
function withTallRows(line: string, placed: Placed[]): string[] {
  if (placed.length === 0) return [line];
  const text = unstyled(line);
  const images = [...text.matchAll(MARKER_RUN)].flatMap(({ index }) => {
    const drawing = placed.shift()?.drawing;
    return drawing && drawing.rows.length > 1 ? { drawing, column: textWidth(text.slice(0, index)) } : [];
  });
  const above = Math.max(0, ...images.map(({ drawing }) => drawing.baselineRow));
  const below = Math.max(0, ...images.map(({ drawing }) => drawing.rows.length - 1 - drawing.baselineRow));
  return Array.from({ length: above + 1 + below }, (_, index) => {
    if (index === above) return line;
    let row = '';
    let used = 0;
    for (const { drawing, column } of images) {
      const stripe = drawing.rows[drawing.baselineRow + index - above];
      if (stripe === undefined) continue;
      row += ' '.repeat(Math.max(0, column - used)) + stripe;
      used = column + drawing.columns;
    }
    return row;
  });
}

function displayRows(formula: Formula, drawing: Drawing | undefined, stop: string, width: number): string[] {
  const rows = [...(drawing?.rows ?? displayMathText(formula.tex, width))];
  const columns = drawing?.columns ?? rows.reduce((widest, row) => Math.max(widest, textWidth(row)), 0);
  const indent = Math.max(0, Math.floor((width - columns) / 2));
  const baseline = drawing?.baselineRow ?? rows.length - 1;
  const fits = indent + columns + textWidth(stop) <= width;
  const centred = rows.map((row, index) => ' '.repeat(indent) + row + (fits && index === baseline ? stop : ''));
  return fits || stop === '' ? centred : [...centred, ...wrapRow(stop, width)];
}
