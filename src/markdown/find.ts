// What a document holds, found without laying it out.
import type { Diagram, Formula, Picture } from '../terminal/drawing.ts';
import { styleInline } from './layout/inline.ts';
import { fileLinks } from './layout/links.ts';
import { marginOf } from './layout/margin.ts';
import { DocumentReader } from './parse/document.ts';
import { innerFences } from './parse/fence.ts';
import { type Piece, proseOf } from './parse/piece.ts';

/** The formulas in order, with repeats and those too long to draw. With `streaming` the text is unfinished, and unclosed math waits. */
export function findFormulas(text: string, { streaming = false }: { streaming?: boolean } = {}): Formula[] {
  const reader = new DocumentReader();
  reader.push(text);
  if (!streaming) reader.end();
  const found: Formula[][] = [];
  for (const piece of reader.pieces()) found.push(formulasIn(piece));
  return [...found.flat(), ...reader.peek().flatMap(formulasIn)];
}

function formulasIn({ block }: Piece): Formula[] {
  return proseOf(block).flatMap(({ slots }) => slots.flatMap(({ formula, oversized }) => formula ?? oversized ?? []));
}

/** The pictures in order, repeats included. */
export function findPictures(text: string): Picture[] {
  if (!/!\[|<img/i.test(text)) return [];
  const found: Picture[] = [];
  for (const { block } of DocumentReader.of(text).pieces()) {
    const slots = proseOf(block).flatMap((prose) => styleInline(prose, fileLinks({})).slots);
    for (const { picture } of slots) if (picture) found.push(picture);
  }
  return found;
}

type FoundDiagram = (Diagram & { maxColumns: number }) | (Pick<Diagram, 'language'> & { reason: string });

/** The diagrams in order, each with the room that it has, or with the reason why it is not even tried. */
export function findDiagrams(text: string, width: number): FoundDiagram[] {
  if (!/mermaid|dot|graphviz/i.test(text)) return [];
  const found: FoundDiagram[] = [];
  for (const { block, containers } of DocumentReader.of(text).pieces()) {
    if (block.kind === 'diagram') found.push({ ...block.diagram, maxColumns: marginOf(containers, [], width).room });
    if (block.kind === 'code-end' && block.undrawn) found.push(block.undrawn);
  }
  return found;
}

/** Whether quotes and lists nest more than 64 deep. It parses the blocks and lays nothing out. */
export function nestsTooDeep(text: string): boolean {
  const reader = DocumentReader.of(text);
  while (reader.read()) if (reader.tooDeep) return true;
  return false;
}

/** A fence, after the marks of the quotes and list items that hold it. */
const OPENING = /^((?:[ \t>]|[-*+] |\d{1,9}[.)] )*)(`{3,}(?=[^`]*$)|~{3,})\s*(\S*)/;

export interface CodeBlock {
  readonly language: string;
  readonly code: string;
}

/** The fenced blocks, byte for byte but for their containers' margin. The parser's pieces are cleaned for the screen. */
export function findCodeBlocks(markdown: string): CodeBlock[] {
  const blocks: { language: string; lines: string[] }[] = [];
  let open: { margin: RegExp; closing: RegExp; mark: string; language: string; lines: string[] } | undefined;
  let inner = 0;
  for (const line of markdown.split('\n')) {
    if (open) {
      const text = line.replace(open.margin, '');
      if (inner === 0 && open.closing.test(text)) open = undefined;
      else open.lines.push(text);
      if (open) inner = innerFences(inner, text, open);
      continue;
    }
    const [, before = '', fence, language = ''] = OPENING.exec(line) ?? [];
    if (!fence) continue;
    const margin = before.replace(/[^>\t]/g, ' ').replace(/ +/g, ({ length }) => ` {0,${length}}`);
    open = {
      margin: new RegExp(`^${margin}`),
      closing: new RegExp(`^ {0,3}${fence}+\\s*$`),
      mark: fence,
      language,
      lines: [],
    };
    blocks.push({ language, lines: open.lines });
  }
  return blocks.map(({ language, lines }) => ({ language, code: lines.join('\n').replace(/\r$/, '') }));
}
