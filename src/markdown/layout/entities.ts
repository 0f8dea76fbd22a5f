import { safeText } from '../../terminal/safe-text.ts';

// The names that turn up in answers. Any other is shown as written.
const NAMED = new Map(
  'amp& lt< gt> quot" apos\' nbsp\u00a0 ensp\u2002 emsp\u2003 thinsp\u2009 copy© reg® trade™ deg° plusmn± times× divide÷ minus− middot· bull• hellip… ndash– mdash— lsquo‘ rsquo’ ldquo“ rdquo” laquo« raquo» larr← rarr→ uarr↑ darr↓ harr↔ le≤ ge≥ ne≠ asymp≈ infin∞ micro\u00b5 sect§ para¶ euro€ pound£ yen¥ cent¢ check✓ vert|'
    .split(' ')
    .map((entry) => [entry.slice(0, -1), entry.slice(-1)]),
);

/** Decodes character references. A number cannot bring in what safe text leaves out. */
export function decodeEntities(text: string): string {
  if (!text.includes('&')) return text;
  return text.replace(/&(?:#(\d{1,7}|[xX][\da-fA-F]{1,6})|([a-z]+));/g, (written, digits?: string, name?: string) => {
    if (!digits) return NAMED.get(name ?? '') ?? written;
    const code = Number(`0${digits}`);
    return code > 0x10ffff ? '\ufffd' : safeText(String.fromCodePoint(code)).replace(/[\t\n]/, ' ');
  });
}
