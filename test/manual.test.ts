import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { PAGES, withCurrentTables } from '../scripts/manual-tables.ts';
import { KEYS } from '../src/ui/keys.ts';

const unpadded = (page) => page.replace(/ +/g, ' ').replace(/-{3,}/g, '---');

test.for(PAGES)('the tables of %s are those of the code (`npm run manual` rewrites them)', (name) => {
  const page = readFileSync(name, 'utf8');
  expect(page).toContain('<!-- table ');
  expect(unpadded(page)).toBe(unpadded(withCurrentTables(page)));
});

test('each place that has keys has its table', () => {
  const page = readFileSync('docs/keys.md', 'utf8');
  expect(Object.keys(KEYS).filter((place) => !page.includes(`<!-- table keys.${place} -->`))).toEqual([]);
});

function tokensOf(page, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(readFileSync(page, 'utf8')), (token) => void found.push(token));
  return found.filter(({ type }) => types.includes(type));
}

/** As GitHub makes them. */
const anchorsOf = (page) =>
  tokensOf(page, 'heading').map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('each link in the docs leads to a file and a heading, and the README leads to each page', () => {
  const pages = ['.', 'docs']
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .filter((path) => path.endsWith('.md'));
  const anchors = new Map(pages.map((page) => [page, anchorsOf(page)]));
  const links = pages.flatMap((page) =>
    tokensOf(page, 'link', 'image')
      .filter(({ href }) => !URL.canParse(href))
      .map(({ href }) => href.split('#'))
      .map(([path, anchor]) => ({ page, file: path ? join(dirname(page), path) : page, anchor })),
  );
  expect(
    links.filter(({ file, anchor }) => !(anchor ? anchors.get(file)?.includes(anchor) : existsSync(file))),
  ).toEqual([]);
  const listed = links.filter(({ page }) => page === 'README.md').map(({ file }) => file);
  expect(pages.filter((page) => !listed.includes(page))).toEqual(['README.md']);
});
