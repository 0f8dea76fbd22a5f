// The parts of the inspector that need Markdown and highlighting. The page loads this file after its first rows.

import sliceAnsi from 'slice-ansi';
import { count } from '../../../base/text.ts';
import { highlight } from '../../../markdown/code.ts';
import { renderMarkdown } from '../../../markdown/render.ts';
import type { Layout } from '../../../markdown/stream.ts';
import { hardWrap } from '../../../markdown/wrap.ts';
import { visibleText } from '../../../terminal/safe-text.ts';
import { paint, unstyled } from '../../../terminal/style.ts';
import { expandTabs, textWidth, truncate } from '../../../terminal/width.ts';
import type { Part } from '../../../trajectory/parts.ts';
import type { Searchable } from '../text-search.ts';

export { macrosOfRecord } from '../../../markdown/thread-macros.ts';

export interface PartLayout extends Layout {
  readonly wrap: boolean;
  readonly shift: number;
  readonly depth: number;
}

export interface Piece extends Searchable {
  text(): string;
  /** `mark` is given the text with its styles, before it is cut into rows, and how much of its start is left out. */
  draw(mark: (styled: string, skipped?: number) => string): string[];
  /** How many cells of it show, if it scrolls sideways. */
  readonly room?: number;
}

/** Longer prose is shown as its source, which can be laid out a line at a time. */
const LONGEST_MARKDOWN = 60_000;
/** Code is highlighted this many lines at a time. */
const BATCH = 300;
/** A longer line is wrapped in pieces, so that a minified file is never laid out whole. */
const PIECE_ROWS = 40;

/** A part as pieces that cost nothing until they are drawn, and how many levels it has if it is a tree. */
export function partBlocks(part: Part, layout: PartLayout): { pieces: Piece[]; levels: number } {
  const { form, text } = part;
  if (form === 'markdown' && text.length <= LONGEST_MARKDOWN) return { pieces: [prosePiece(text, layout)], levels: 0 };
  const tree = form === 'json' ? jsonTree(text) : undefined;
  if (!tree) return { pieces: codeBlocks(part, layout), levels: 0 };
  return {
    pieces: tree.flatMap((node) => (node.level <= layout.depth ? nodeBlocks(node, layout) : [])),
    levels: tree.reduce((most, { level }) => Math.max(most, level), 0),
  };
}

/** Any other escape is spelled out, since it may be what went wrong. */
const withoutColours = (line: string) => line.replace(/\x1b\[[\d;:]*m/g, '');
const linesOf = (text: string) => text.replace(/\r?\n$/, '').split(/\r?\n/);
const shown = (line: string) => expandTabs(visibleText(withoutColours(line)));

/** Prose is searched as it is rendered, since its source has markup between the words. */
function prosePiece(source: string, layout: PartLayout): Piece {
  let rendered: string[] | undefined;
  const rows = () => (rendered ??= renderMarkdown(source, layout));
  const ended = (row: string) => unstyled(row) + (textWidth(row) >= layout.width - 1 ? '\n' : ' ');
  return { text: () => rows().map(ended).join(''), draw: (mark) => mark(rows().join('\n')).split('\n') };
}

function codeBlocks({ form, text, language }: Part, layout: PartLayout): Piece[] {
  const lines = linesOf(text);
  const digits = form === 'diff' ? 0 : String(lines.length).length;
  const batches = new Map<number, string[]>();
  const highlighted = (index: number) => {
    const first = index - (index % BATCH);
    const code = () => lines.slice(first, first + BATCH).map((line) => (line.length > 1000 ? '' : shown(line)));
    const batch = batches.get(first) ?? highlight(code().join('\n'), language);
    batches.set(first, batch);
    return batch[index - first] ?? '';
  };
  return lines.flatMap((line, index) => {
    const gutter = () => (digits ? paint.dim(`${String(index + 1).padStart(digits)} `) : '');
    const style = (piece: string) => {
      if (form === 'diff')
        return ({ '+': paint.green, '-': paint.red, '@': paint.cyan }[line.charAt(0)] ?? String)(shown(piece));
      return language && piece.length === line.length && line.length <= 1000 ? highlighted(index) : shown(piece);
    };
    return lineBlocks(line, gutter, digits && digits + 1, style, layout);
  });
}

function nodeBlocks({ level, key, token, size }: JsonNode, layout: PartLayout): Piece[] {
  const indent = Math.min(2 * level, Math.floor(layout.width / 2));
  const lead = () => ' '.repeat(indent);
  const name = () => (key === undefined ? '' : `${paint.blue(truncate(shown(key.slice(0, 200)), 60))}: `);
  const blocks = (styled: () => string) =>
    lineBlocks('', lead, indent, styled, layout).map((piece) => ({ ...piece, text: () => unstyled(styled()) }));
  if (size !== undefined) {
    const members = token === '{' ? `{${count(size, 'key')}}` : `[${count(size, 'item')}]`;
    return blocks(() => `${paint.dim(level < layout.depth ? '▾' : '▸')} ${name()}${paint.dim(members)}`);
  }
  const isString = token.startsWith('"');
  if (token.length <= 200 && !token.includes('\\n'))
    return blocks(() => `  ${name()}${(isString ? paint.green : paint.cyan)(shown(token))}`);
  const lines = linesOf(isString ? JSON.parse(token) : token);
  const inner = (line: string) =>
    lineBlocks(
      line,
      () => `${lead()}  ${paint.dim('│')} `,
      indent + 4,
      (piece) => paint.green(shown(piece)),
      layout,
    );
  return [...blocks(() => `  ${name()}`), ...lines.flatMap(inner)];
}

function lineBlocks(
  line: string,
  gutter: () => string,
  indent: number,
  style: (piece: string) => string,
  { width, wrap, shift }: PartLayout,
): Piece[] {
  const room = Math.max(1, width - indent);
  const length = PIECE_ROWS * room;
  if (!wrap) {
    const draw: Piece['draw'] = (mark) => {
      const { skipped, cells } = leftOf(line, shift, length);
      const piece = skipped ? shown(line).slice(skipped, skipped + 2 * length) : line.slice(0, shift + length);
      const row = sliceAnsi(mark(style(piece), skipped), shift - cells, shift - cells + room + 2);
      return [gutter() + truncate(row, room)];
    };
    return [{ room, text: () => shown(line), draw }];
  }
  const pieces: Piece[] = [];
  for (let at = 0; at === 0 || at < line.length; ) {
    const from = at;
    at = pieceEnd(line, at + length);
    const piece = line.slice(from, at);
    pieces.push({
      continues: from > 0,
      text: () => shown(piece),
      draw: (mark) =>
        hardWrap(mark(style(piece)), room).map(
          (row, index) => (from + index === 0 ? gutter() : ' '.repeat(indent)) + row,
        ),
    });
  }
  return pieces;
}

/** A piece never ends between the halves of a character. */
const pieceEnd = (text: string, at: number) => at + ((text.codePointAt(at - 1) ?? 0) > 0xffff ? 1 : 0);

/** How much of a shown line lies well left of `shift`. A match may be a megabyte in, too far to slice with styles. */
function leftOf(line: string, shift: number, length: number): { skipped: number; cells: number } {
  const text = shift > length ? shown(line) : '';
  let [skipped, cells] = [0, 0];
  while (shift - cells > length && skipped < text.length) {
    const end = pieceEnd(text, skipped + Math.floor(length / 2));
    cells += textWidth(text.slice(skipped, end));
    skipped = end;
  }
  return { skipped, cells };
}

/** One member of a JSON value. Keys and numbers are as they were written, since parsing would round a long number. */
interface JsonNode {
  readonly level: number;
  readonly key?: string;
  /** A scalar's text, or the bracket that opens an object or an array. */
  readonly token: string;
  /** How many members an object or an array has. */
  size?: number;
}

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]|[^\s,:{}[\]"]+/g;

/** The members in the order of the text, or nothing for a text that is not JSON. */
function jsonTree(text: string): JsonNode[] | undefined {
  try {
    JSON.parse(text);
  } catch {
    return undefined;
  }
  const nodes: JsonNode[] = [];
  const open: JsonNode[] = [];
  let key: string | undefined;
  for (const [token] of text.matchAll(TOKEN)) {
    const parent = open.at(-1);
    if (token === '}' || token === ']') open.pop();
    else if (parent?.token === '{' && key === undefined) key = token.slice(1, -1);
    else {
      const node = { level: open.length, key: key ?? parent?.size?.toString(), token };
      nodes.push(node);
      if (parent) parent.size = (parent.size ?? 0) + 1;
      if (token === '{' || token === '[') open.push(Object.assign(node, { size: 0 }));
      key = undefined;
    }
  }
  return nodes;
}
