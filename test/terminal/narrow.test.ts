import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { isNarrow } from '../../src/terminal/narrow.ts';

test('what takes the fast path is one cell wide, and joins no neighbour', () => {
  const narrow = Array.from({ length: 0xffff }, (_, code) => String.fromCharCode(code)).filter(isNarrow);
  expect(narrow.filter((character) => stringWidth(character) !== 1)).toEqual([]);
  expect([...new Intl.Segmenter().segment(narrow.join(''))]).toHaveLength(narrow.length);
});

test('every mark that a page draws takes the fast path', () => {
  const files = readdirSync('src/ui', { recursive: true }).filter((name) => /\.tsx?$/.test(name));
  const marks = new Set(files.flatMap((name) => readFileSync(join('src/ui', name), 'utf8').match(/[^\0-~]/gu) ?? []));
  expect(marks).toContain('✓');
  expect([...marks].filter((mark) => !isNarrow(mark))).toEqual([]);
});
