/** A fence, after the marks of the quotes and list items that hold it. */
const OPENING = /^((?:[ \t>]|[-*+] |\d{1,9}[.)] )*)(`{3,}(?=[^`]*$)|~{3,})\s*(\S*)/;

export interface CodeBlock {
  readonly language: string;
  readonly code: string;
}

/** The fenced blocks, byte for byte but for their containers' margin. The parser's pieces are cleaned for the screen. */
export function findCodeBlocks(markdown: string): CodeBlock[] {
  const blocks: { language: string; lines: string[] }[] = [];
  let open: { margin: RegExp; closing: RegExp; lines: string[] } | undefined;
  for (const line of markdown.split('\n')) {
    if (open) {
      const text = line.replace(open.margin, '');
      if (open.closing.test(text)) open = undefined;
      else open.lines.push(text);
      continue;
    }
    const [, before = '', fence, language = ''] = OPENING.exec(line) ?? [];
    if (!fence) continue;
    const margin = before.replace(/[^>\t]/g, ' ').replace(/ +/g, ({ length }) => ` {0,${length}}`);
    open = { margin: new RegExp(`^${margin}`), closing: new RegExp(`^ {0,3}${fence}+\\s*$`), lines: [] };
    blocks.push({ language, lines: open.lines });
  }
  return blocks.map(({ language, lines }) => ({ language, code: lines.join('\n').replace(/\r$/, '') }));
}
