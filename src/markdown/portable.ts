import { BlockParser } from './parse/block-parser.ts';
import { bracketPaths, placeText } from './parse/file-target.ts';
import type { MarkupPart } from './parse/markup.ts';
import { SLOT } from './parse/piece.ts';
import { toProse } from './parse/prose.ts';

// The search for links is not linear in a line's length.
const LONGEST_LINE = 4096;

/** An answer for any reader of Markdown: its citations and directives in plain words, and all else as it was written. */
export function portableMarkdown(text: string): string {
  const parser = new BlockParser();
  const done: string[] = [];
  let prose = '';
  for (const line of text.replaceAll(SLOT, '\ufffd').split(/(?<=\n)/)) {
    const blocks = parser.feed({ text: line.replace(/\r?\n$/, ''), cut: false }).map(({ block }) => block);
    const isCode = parser.inFence || blocks.at(-1)?.kind === 'code' || blocks.at(-1)?.kind === 'diagram';
    // Each block is scanned alone, so that a stray backtick or dollar reaches no further than on the screen.
    if (isCode || blocks.some((block) => !('continues' in block && block.continues))) {
      done.push(rewritten(prose));
      prose = '';
    }
    if (isCode || blocks.at(-1)?.kind === 'code-end') done.push(line);
    else prose += line;
  }
  return done.join('') + rewritten(prose);
}

function rewritten(source: string): string {
  const { text, slots } = toProse(source);
  let next = 0;
  const bracketed = text.replace(/.+/g, (line) => (line.length > LONGEST_LINE ? line : bracketPaths(line)));
  return bracketed.replaceAll(SLOT, () => {
    const slot = slots[next++];
    return slot?.markup?.map(partText).join('') ?? slot?.source ?? '';
  });
}

function partText(part: MarkupPart): string {
  if ('file' in part) {
    const name = part.file.path + placeText(part.file);
    return /[`|]/.test(name) ? escaped(name) : `\`${name}\``;
  }
  if (part.url === part.text) return `<${part.url}>`;
  if (part.url) return `[${escaped(part.text.replaceAll('[', '(').replaceAll(']', ')'))}](<${part.url}>)`;
  const text = escaped(part.text).replace(/\n(?=.)/g, '  \n');
  return part.style === 'bold' ? `**${text}**` : text;
}

/** Only what would take effect is escaped, and never `[` or `(`, which a backslash would turn into math. */
function escaped(text: string): string {
  return text
    .replace(/[\\`*~<|$]|&(?=#?\w+;)|\](?=[([:])|(?<![A-Za-z\d])_|_(?![A-Za-z\d])|^[#>+=-]/gm, '\\$&')
    .replace(/^(\d+)([.)] )/gm, '$1\\$2');
}
