import type { Diagram } from '../../terminal/drawing.ts';
import { paint } from '../../terminal/style.ts';
import type { Block } from '../parse/piece.ts';
import { wrapRow } from '../wrap.ts';
import { type Draw, type FlowRow, GAP } from './flow.ts';

/** A diagram's image, or its text form, or else its source, which `codeRows` lays out as any other code. */
export function diagramRows(
  diagram: Diagram,
  width: number,
  draw: Draw,
  codeRows: (block: Block) => readonly FlowRow[],
): FlowRow[] {
  const { drawing, text, reason } = draw.diagram(diagram, width);
  const rows = drawing?.rows ?? text;
  if (rows) return [GAP, ...rows, GAP];
  const { language, source } = diagram;
  const code: Block[] = [{ kind: 'code-start', language }, { kind: 'code', text: source }, { kind: 'code-end' }];
  return [...code.flatMap(codeRows), ...reasonRows(reason, width)];
}

export function reasonRows(reason: string | undefined, width: number): string[] {
  return reason ? wrapRow(`Not drawn. ${reason}`, width).map((row) => paint.dim(row)) : [];
}
