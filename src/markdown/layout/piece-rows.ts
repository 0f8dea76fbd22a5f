import { CONTINUES } from '../../terminal/row-marks.ts';
import { paint } from '../../terminal/style.ts';
import { textWidth, truncate } from '../../terminal/width.ts';
import { highlight } from '../code.ts';
import type { Block, Container, Piece, Prose } from '../parse/piece.ts';
import { hardWrap } from '../wrap.ts';
import { diagramRows, reasonRows } from './diagram-rows.ts';
import { type Draw, type FlowRow, firstTextRow, flow, GAP } from './flow.ts';
import { styleInline } from './inline.ts';
import { ALERT_STYLES, marginOf } from './margin.ts';
import { bodyRows, type Grid, headRows, measureTable } from './table.ts';

/** All that the layout of a piece needs to know of the pieces before it. */
export interface Cursor {
  /** The containers of the last row. Missing at the start of the document. */
  readonly containers?: readonly Container[];
  readonly gapOwed?: boolean;
  /** The unfinished last row of a long line. */
  readonly carry?: Prose;
  readonly grid?: Grid;
}

interface Content extends Pick<Cursor, 'carry' | 'grid'> {
  readonly rows: readonly FlowRow[];
}

const HEADINGS: ((text: string) => string)[] = [
  (text) => paint.bold(paint.underline(text)),
  paint.bold,
  (text) => paint.bold(paint.italic(text)),
];
const CODE_RULE = 40;

export function pieceRows(piece: Piece, cursor: Cursor, width: number, draw: Draw): { rows: string[]; cursor: Cursor } {
  const margin = marginOf(piece.containers, cursor.containers ?? [], width);
  const { rows: content, carry, grid } = contentOf(piece.block, cursor, margin.room, draw);
  const rows: string[] = [];
  let gapOwed = piece.gap || cursor.gapOwed;
  const textRow = firstTextRow(content);
  for (const [index, row] of content.entries()) {
    if (row !== GAP) {
      const first = rows.length === 0;
      if (gapOwed && (!first || cursor.containers)) rows.push(first ? margin.gapBefore : margin.gapWithin);
      const start = (textRow > 0 ? index === textRow : first) ? margin.first : margin.rest;
      rows.push(row === '' ? start.trimEnd() : start + row);
    }
    gapOwed = row === GAP;
  }
  return { rows, cursor: { containers: rows.length > 0 ? piece.containers : cursor.containers, gapOwed, carry, grid } };
}

function contentOf(block: Block, { carry, grid }: Cursor, width: number, draw: Draw): Content {
  switch (block.kind) {
    case 'prose': {
      const { text, slots } = styleInline(block.prose, draw.fileLink);
      const prose = carry ? { text: carry.text + text, slots: [...carry.slots, ...slots] } : { text, slots };
      return flow(prose, width, draw, { continues: block.continues });
    }
    case 'heading': {
      const { text, slots } = styleInline(block.prose, draw.fileLink);
      const style = HEADINGS[block.level - 1] ?? paint.italic;
      return { rows: [GAP, ...flow({ text: style(text), slots }, width, draw).rows, GAP] };
    }
    case 'code': {
      const rows = highlight(block.text, block.language).flatMap((line, at) =>
        hardWrap((at === 0 ? (carry?.text ?? '') : '') + line, width).map((row, part) =>
          part > 0 ? CONTINUES + row : row,
        ),
      );
      if (carry && rows[0]) rows[0] = CONTINUES + rows[0];
      return {
        carry: block.continues ? { text: rows.pop()?.replace(CONTINUES, '') ?? '', slots: [] } : undefined,
        rows,
      };
    }
    // Rules above and below mark code off, and leave nothing beside it to be copied along.
    case 'code-start':
      return { rows: [codeRule(block.language && `── ${block.language} `, width)] };
    case 'code-end':
      return { rows: [codeRule('', width), ...reasonRows(block.undrawn?.reason, width)] };
    case 'diagram':
      return { rows: diagramRows(block.diagram, width, draw, (code) => contentOf(code, {}, width, draw).rows) };
    case 'table-head': {
      const measured = measureTable(block.table, width, draw);
      return { rows: [GAP, ...headRows(measured, width, draw)], grid: measured };
    }
    case 'table-row': {
      const measured = grid?.table === block.table ? grid : measureTable(block.table, width, draw);
      return { rows: bodyRows(measured, block.cells, width, draw), grid: measured };
    }
    case 'alert-title':
      return { rows: [paint.bold(ALERT_STYLES[block.alert](truncate(block.alert, width)))] };
    case 'definition':
      return { rows: [] };
    case 'rule':
      return { rows: [GAP, paint.dim('─'.repeat(width)), GAP] };
    case 'empty-item':
      return { rows: [''] };
  }
}

function codeRule(label: string, width: number): string {
  const shown = truncate(label, width);
  return paint.dim(shown + '─'.repeat(Math.max(0, Math.min(width, CODE_RULE) - textWidth(shown))));
}
