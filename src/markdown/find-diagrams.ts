import type { Diagram } from '../terminal/drawing.ts';
import { marginOf } from './layout/margin.ts';
import { DocumentReader } from './parse/document.ts';

type Found = (Diagram & { maxColumns: number }) | (Pick<Diagram, 'language'> & { reason: string });

/** The diagrams in order, each with the room that it has, or with the reason why it is not even tried. */
export function findDiagrams(text: string, width: number): Found[] {
  if (!/mermaid|dot|graphviz/i.test(text)) return [];
  const found: Found[] = [];
  for (const { block, containers } of DocumentReader.of(text).pieces()) {
    if (block.kind === 'diagram') found.push({ ...block.diagram, maxColumns: marginOf(containers, [], width).room });
    if (block.kind === 'code-end' && block.undrawn) found.push(block.undrawn);
  }
  return found;
}
