import { expect, test } from 'vitest';
import { CutResults } from '../../src/cli/mcp-parts.ts';
import { RESULT_LIMIT, successResult } from '../../src/cli/mcp-result.ts';

const row = { text: ({ entries }) => entries.map(({ text }) => text).join('\n') };

test.each([
  [1, 500_000],
  [40, 4000],
  [5000, 10],
])('%i entries of %i characters are cut to fit, between characters', (length, size) => {
  const entries = Array.from({ length }, (_, id) => ({ id, text: `a${'😀'.repeat(size)}z` }));
  const results = new CutResults();
  const { text, clipped, ...fields } = successResult(row, { entries }, results).structuredContent;
  expect(clipped).toBe(true);
  expect(Math.max(text.length, JSON.stringify(fields).length)).toBeLessThanOrEqual(RESULT_LIMIT);
  for (const kept of [text.replace(/\nclipped: .*$/, ''), fields.entries[0].text])
    expect(kept).toMatch(/^a\P{Surrogate}+z$/u);
  let json = '';
  for (let { cursor } = fields.more.at(-1); cursor; ) {
    const next = results.part(cursor).structuredContent;
    json += next.part;
    cursor = next.cursor;
  }
  expect(JSON.parse(json).entries).toEqual(entries);
});
