import { readFileSync } from 'node:fs';
import { decodeHTML } from 'entities/decode';
import { expect, test } from 'vitest';
import { findFormulas } from '../../src/markdown/find.ts';
import { openMedia, scratchFolder } from '../media/open-media.ts';
import { corpusPath, needCorpus, needTex } from '../support/needs.ts';
import { shown, shownStreamed } from './fake-drawings.ts';

const lines = (name: string) =>
  readFileSync(corpusPath('markdown', name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** Whether all of the HTML's text is shown in order, and no more marks than it has. */
function readsRight(rows: string[], html: string): boolean {
  const wanted = decodeHTML(html.replace(/<[^>]*>/g, '')).replace(/\s/g, '');
  const text = rows.join('').replace(/\s/g, '');
  let at = 0;
  for (const char of wanted) {
    at = text.indexOf(char, at) + 1;
    if (at === 0) return false;
  }
  // Targets, a picture's label and a task's box are shown too.
  const extras = [...html.matchAll(/(?:href|src|alt|language-)=?"?([^"]*)"/g)].map(([, value]) => decodeHTML(value));
  const allowed = wanted + unescape(extras.join('')) + '[]'.repeat(html.split(/<img|<input/).length - 1);
  return [...'*_`#[]<>\\~=&|'].every((mark) => text.split(mark).length <= allowed.split(mark).length);
}

test("the specification's examples lose no text and leave no markup, whole or streamed", (context) => {
  needCorpus(context);
  const examples = lines('spec.jsonl');
  const wrong = examples.filter(({ markdown, html }) => !readsRight(shown(markdown, 200), html));
  expect(wrong.length / examples.length).toBeLessThanOrEqual(0.02);
  for (const { markdown } of examples) expect(shownStreamed(markdown, 200)).toEqual(shown(markdown, 200));
});

test('every reported case holds, whole or streamed', (context) => {
  needCorpus(context);
  for (const { markdown, shows, hides, typeset } of lines('cases.jsonl')) {
    const rows = shown(markdown, 100);
    for (const text of shows) expect(rows.join('\n')).toContain(text);
    for (const text of hides) expect(rows.join('\n')).not.toContain(text);
    if (typeset) expect(rows.join('\n')).not.toMatch(/[\\$]/);
    for (const size of [1, 2, 3, 7, 50]) expect(shownStreamed(markdown, 100, size)).toEqual(rows);
  }
});

test('the formulas of the reported cases are typeset', async (context) => {
  needCorpus(context);
  needTex(context);
  const { media } = openMedia(scratchFolder());
  const cases = lines('cases.jsonl');
  const counts = cases.map(async ({ markdown }) => {
    const outcomes = await Promise.all(findFormulas(markdown).map((formula) => media.outcome(formula, 100)));
    return outcomes.filter(({ engine }) => engine !== 'text').length;
  });
  expect(await Promise.all(counts)).toEqual(cases.map(({ typeset = 0 }) => typeset));
});
