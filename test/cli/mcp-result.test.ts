import { expect, test } from 'vitest';
import { RESULT_LIMIT, successResult } from '../../src/cli/mcp-result.ts';

const row = { text: ({ entries }) => entries.map(({ text }) => text).join('\n') };

test.each([
  [1, 500_000],
  [40, 4000],
  [5000, 10],
])('%i entries of %i characters are cut to fit, between characters', (length, size) => {
  const entries = Array.from({ length }, (_, id) => ({ id, text: `a${'😀'.repeat(size)}z` }));
  const { text, clipped, ...fields } = successResult(row, { entries }).structuredContent;
  expect(clipped).toBe(true);
  expect(Math.max(text.length, JSON.stringify(fields).length)).toBeLessThanOrEqual(RESULT_LIMIT);
  for (const kept of [text, fields.entries[0].text]) expect(kept).toMatch(/^a\P{Surrogate}+z$/u);
});
