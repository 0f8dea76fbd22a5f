import fc from 'fast-check';
import { expect, test } from 'vitest';
import { safeLine, safeText, visibleText } from '../../src/terminal/safe-text.ts';

const pieces = [
  '\x1b',
  '[',
  ']',
  'P',
  '\\',
  '2J',
  '0;',
  '\x07',
  '\x9b',
  '\x9d',
  '\r',
  '\n',
  '\u{100000}',
  '\udbc0',
  '\udc00',
  '\u202e',
  'a',
  '漢',
];
const hostile = fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(''));

test('sequences go and the text stays', () => {
  expect(safeText('a\x1b[31mb\x1b]0;title\x07c\x1bPq\x1b\\d\r\n\te👍')).toBe('abcd\n\te👍');
  expect(safeLine(' two\nlines\x1b[2J ')).toBe('two lines');
  expect(visibleText('a\x1b[2J\rb')).toBe('a␛[2J␍b');
});

test('no control or marker gets through, and cleaning by line is cleaning whole', () => {
  const property = fc.property(hostile, (text) => {
    for (const clean of [safeText, visibleText])
      expect(clean(text)).not.toMatch(/[^\P{Cc}\n\t]|[\u202e\u{100000}-\u{10ffff}]/u);
    expect(text.split('\n').map(safeText).join('\n')).toBe(safeText(text));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
