import { expect, test } from 'vitest';
import { unstyled } from '../../../src/terminal/style.ts';
import { ProseBlock } from '../../../src/ui/chat/transcript/blocks.ts';
import { Transcript } from '../../../src/ui/chat/transcript/transcript.ts';

const viewAt = (width) => ({ width, drawings: { formula: () => 'text' }, showPath: String });
const lines = (from, length, rest = '') => Array.from({ length }, (_, n) => `row ${from + n}${rest}\n\n`).join('');

function settleAll(transcript) {
  const rows = [];
  for (let batch = transcript.settle(); batch.length > 0; batch = transcript.settle()) rows.push(...batch);
  return rows.map(unstyled);
}

function printed(text, state) {
  const source = { item: { kind: 'assistant', text, state } };
  const transcript = new Transcript(viewAt(100));
  transcript.add((view) => new ProseBlock(source, view));
  return { source, transcript, rows: settleAll(transcript) };
}

test.for([
  ['short rows', 'completed', ''],
  ['short rows', 'running', ''],
  ['rows that wrap', 'completed', ' word'.repeat(28)],
  ['rows that wrap', 'running', ' word'.repeat(28)],
])('a redraw of a long answer with %s, %s, keeps to its budget at any width', ([, state, rest]) => {
  const { transcript, rows } = printed(lines(0, 900, rest), state);
  const lastNumber = (rows) => rows.join().match(/\d+/g).at(-1);
  for (const width of [160, 50, 100]) {
    transcript.rewind(viewAt(width), 200);
    const again = settleAll(transcript);
    // A blank row comes before the entry.
    expect([again.length, lastNumber(again)]).toEqual([201, lastNumber(rows)]);
  }
});

test('a redraw leaves out nothing that was never printed', () => {
  const { source, transcript, rows } = printed(lines(0, 300), 'running');
  source.item = { ...source.item, text: lines(0, 900), state: 'completed' };
  transcript.rewind(viewAt(160), 200);
  expect(new Set([...rows, ...settleAll(transcript)].join().match(/\d+/g)).size).toBe(900);
});
