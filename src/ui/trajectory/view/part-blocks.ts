// The parts of the inspector that need Markdown and highlighting. The page loads this file after its first rows.

import sliceAnsi from 'slice-ansi';
import { count } from '../../../base/text.ts';
import { highlight } from '../../../markdown/code.ts';
import { renderMarkdown } from '../../../markdown/render.ts';
import type { Layout } from '../../../markdown/stream.ts';
import { hardWrap } from '../../../markdown/wrap.ts';
import { visibleText } from '../../../terminal/safe-text.ts';
import { paint } from '../../../terminal/style.ts';
import { expandTabs, truncate } from '../../../terminal/width.ts';
import type { Part } from '../../../trajectory/inspect.ts';

export interface PartLayout extends Layout {
  readonly wrap: boolean;
  readonly shift: number;
  readonly depth: number;
}

type Draw = () => string[];

/** Longer prose is shown as its source, which can be laid out a line at a time. */
const LONGEST_MARKDOWN = 60_000;
/** Code is highlighted this many lines at a time. */
const BATCH = 300;
/** A longer line is wrapped in pieces, so that a minified file is never laid out whole. */
const PIECE_ROWS = 40;

/** A part as pieces that cost nothing until they are drawn, and how many levels it has if it is a tree. */
export function partBlocks(part: Part, layout: PartLayout): { draws: Draw[]; levels: number } {
  const { form, text } = part;
  if (form === 'markdown' && text.length <= LONGEST_MARKDOWN)
    return { draws: [() => renderMarkdown(text, layout)], levels: 0 };
  const tree = form === 'json' ? jsonTree(text) : undefined;
  if (!tree) return { draws: codeBlocks(part, layout), levels: 0 };
  return {
    draws: tree.flatMap((node) => (node.level <= layout.depth ? nodeBlocks(node, layout) : [])),
    levels: tree.reduce((most, { level }) => Math.max(most, level), 0),
  };
}

const linesOf = (text: string) => text.replace(/\r?\n$/, '').split(/\r?\n/);
const shown = (line: string) => expandTabs(visibleText(line));

function codeBlocks({ form, text, language }: Part, layout: PartLayout): Draw[] {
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

function nodeBlocks({ level, key, token, size }: JsonNode, layout: PartLayout): Draw[] {
  const indent = Math.min(2 * level, Math.floor(layout.width / 2));
  const lead = () => ' '.repeat(indent);
  const name = () => (key === undefined ? '' : `${paint.blue(truncate(shown(key.slice(0, 200)), 60))}: `);
  const blocks = (text: string, style: (piece: string) => string) => lineBlocks(text, lead, indent, style, layout);
  if (size !== undefined) {
    const members = token === '{' ? `{${count(size, 'key')}}` : `[${count(size, 'item')}]`;
    return blocks('', () => `${paint.dim(level < layout.depth ? '▾' : '▸')} ${name()}${paint.dim(members)}`);
  }
  const isString = token.startsWith('"');
  if (token.length <= 200 && !token.includes('\\n'))
    return blocks('', () => `  ${name()}${(isString ? paint.green : paint.cyan)(shown(token))}`);
  const lines = linesOf(isString ? JSON.parse(token) : token);
  const inner = (line: string) =>
    lineBlocks(
      line,
      () => `${lead()}  ${paint.dim('│')} `,
      indent + 4,
      (piece) => paint.green(shown(piece)),
      layout,
    );
  return [...blocks('', () => `  ${name()}`), ...lines.flatMap(inner)];
}

function lineBlocks(
  line: string,
  gutter: () => string,
  indent: number,
  style: (piece: string) => string,
  { width, wrap, shift }: PartLayout,
): Draw[] {
  const room = Math.max(1, width - indent);
  const length = PIECE_ROWS * room;
  if (!wrap)
    return [
      () => [gutter() + truncate(sliceAnsi(style(line.slice(0, shift + length)), shift, shift + room + 2), room)],
    ];
  const draws: Draw[] = [];
  for (let at = 0; at === 0 || at < line.length; ) {
    const from = at;
    // A piece never ends between the halves of a character.
    at += length + ((line.codePointAt(at + length - 1) ?? 0) > 0xffff ? 1 : 0);
    const piece = line.slice(from, at);
    draws.push(() =>
      hardWrap(style(piece), room).map((row, index) => (from + index === 0 ? gutter() : ' '.repeat(indent)) + row),
    );
  }
  return draws;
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
