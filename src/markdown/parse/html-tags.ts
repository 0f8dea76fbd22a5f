// The few HTML tags that models write in Markdown. Any other, and one that lacks its other half, stays text.
import type { MarkedToken } from 'marked';
import type { Inline, InlineStyle } from './piece.ts';

const STYLES: Readonly<Record<string, InlineStyle>> = {
  b: 'strong',
  i: 'em',
  kbd: 'kbd',
  sub: 'sub',
  sup: 'sup',
  summary: 'summary',
};
const TAG = /^<(\/?)(b|i|kbd|sub|sup|summary|details|br|img)(?=[\s/>])/i;
const ATTRIBUTE = /\s([\w:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+?)(?=\s|\/?>$))/g;
const MAX_OPEN = 16;

interface Readers {
  token(token: MarkedToken): Inline[];
  value(written: string): string;
}

/** Whether a tag that styles text is left open at the end. */
export function leavesTagOpen(text: string): boolean {
  const count = (tags: RegExp) => text.match(tags)?.length ?? 0;
  return count(/<(?:b|i|kbd|sub|sup|summary|img)[\s>]/gi) > count(/<\/(?:b|i|kbd|sub|sup|summary)>|<img\s[^<>]*>/gi);
}

/** Reads a run of sibling tokens, and pairs the tags among them. */
export function readTags(tokens: readonly MarkedToken[], read: Readers): Inline[] {
  const nodes: Inline[] = [];
  const open: { name: string; from: number; length: number }[] = [];
  for (const [index, token] of tokens.entries()) {
    const [, slash, written = ''] = (token.type === 'html' && TAG.exec(token.raw)) || [];
    const name = written.toLowerCase();
    const whole = name === 'br' ? LINE_BREAK : name === 'img' && picture(token.raw, read);
    const at = slash ? open.findLastIndex((tag) => tag.name === name) : -1;
    const opener = at < 0 ? undefined : open.splice(at)[0];
    if (whole) nodes.push(whole);
    else if (opener) {
      const children = nodes.splice(opener.from).slice(opener.length);
      const kind = STYLES[name];
      nodes.push(...(kind ? [{ kind, children }] : children));
    } else if (name !== 'details' || !boundsDetails(tokens, index, !!slash)) {
      const text = read.token(token);
      if (name && !slash && open.length < MAX_OPEN) open.push({ name, from: nodes.length, length: text.length });
      nodes.push(...text);
    }
  }
  return nodes;
}

const LINE_BREAK: Inline = { kind: 'text', text: '\n' };

/** The two tags of `details` are usually paragraphs apart, so each is known by where it stands. */
function boundsDetails(tokens: readonly MarkedToken[], index: number, closes: boolean): boolean {
  const after = (tokens[index + 1]?.raw ?? '\n') + (tokens[index + 2]?.raw ?? '\n');
  const before = tokens[index - 1]?.raw ?? '\n';
  if (closes) return /^ *(?:\n|<\/?details)/i.test(after) || before.endsWith('\n');
  return /^\s*<summary/i.test(after) || (before.endsWith('\n') && /^ *\n/.test(after));
}

function picture(tag: string, read: Readers): Inline | undefined {
  const values = new Map(
    [...tag.matchAll(ATTRIBUTE)].map(([, name = '', ...value]) => [name.toLowerCase(), read.value(value.join(''))]),
  );
  const [href, written = ''] = [values.get('src'), values.get('alt')];
  return href ? { kind: 'image', href, written, children: [{ kind: 'text', text: written }] } : undefined;
}
