import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PAGES, withCurrentTables } from '../scripts/manual-tables.ts';

const unpadded = (page) => page.replace(/ +/g, ' ').replace(/-{3,}/g, '---');

test.for(PAGES)('the tables of %s are those of the code (`npm run manual` rewrites them)', (name) => {
  const page = readFileSync(name, 'utf8');
  expect(page).toContain('<!-- table ');
  expect(unpadded(page)).toBe(unpadded(withCurrentTables(page)));
});
