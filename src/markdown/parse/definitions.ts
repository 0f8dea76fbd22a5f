// The syntax of link definitions and footnotes.
import { getDefaults, Lexer } from 'marked';
import type { Block } from './piece.ts';

export const NOTE_MARK = /(?<!\\)\[\^([^\s[\]]{1,100})\]/g;
/** A paragraph's start that is a definition, or that more lines could make one. */
export const DEFINITION_START = /^\[(?:\\[\s\S]|[^[\]\\])*(?:\]:|$)/;

/** Labels match whatever their case and spacing. This is the form that marked looks up. */
export function labelKey(label: string): string {
  return label.trim().replace(/\s+/g, ' ').toLowerCase().toUpperCase().toLowerCase();
}

/** A tokenizer gets its rules from the lexer that makes it. That is made at the first use, since it loads marked. */
let lexer: Lexer | undefined;

/** Takes the link definitions off the start of a paragraph. */
export function takeDefinitions(text: string): { blocks: Block[]; rest: string } {
  const blocks: Block[] = [];
  let rest = text;
  while (DEFINITION_START.test(rest)) {
    lexer ??= new Lexer(getDefaults());
    const found = lexer.options.tokenizer?.def(rest);
    if (!found) break;
    const { tag, href, title, raw } = found;
    blocks.push({ kind: 'definition', label: labelKey(tag), href, title: title ?? '', source: raw.trimEnd() });
    rest = rest.slice(raw.length).trimStart();
  }
  return { blocks, rest };
}
